package config

import (
	"cmp"
	"time"
)

// Memory says how agents recall and reflect.
type Memory struct {
	// RecallTokens is about how much a turn is given of what its agent remembers.
	RecallTokens int      `yaml:"recall_tokens"`
	ReflectEvery Duration `yaml:"reflect_every"`
	// Model reflects in place of each agent's own, and Embeddings finds what is alike in meaning. Both name one under `models`.
	Model      string `yaml:"model"`
	Embeddings string `yaml:"embeddings"`
}

func (s *Settings) checkMemory() error {
	m := s.Memory
	if m.Embeddings != "" && s.Models[m.Embeddings].API == Anthropic {
		return s.Source.Errorf("memory.embeddings", "memory.embeddings needs a model with `api: %s`, as Anthropic's API has no embeddings", OpenAI)
	}
	return cmp.Or(s.checkNamesModel("memory.model", m.Model), s.checkNamesModel("memory.embeddings", m.Embeddings),
		checkRange(s.Source, "memory.recall_tokens", m.RecallTokens, 100, 100_000),
		checkRange(s.Source, "memory.reflect_every", m.ReflectEvery, Duration(time.Minute), Duration(365*24*time.Hour)))
}
