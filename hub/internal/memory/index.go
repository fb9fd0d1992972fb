package memory

import (
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/memory/meaning"
	"github.com/hubbub/hubbub/hub/internal/memory/prose"
	"github.com/hubbub/hubbub/hub/internal/search"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

// answerPart follows a message's id to name its answer, which is indexed apart so that its length does not count against the message.
const answerPart = "+"

// The classes of text. A tag is a shelf, a slash and one of them.
const (
	noted    = "noted"
	said     = "said"
	revising = "revising"
	asked    = "asked"
	answered = "answered"
	// swayed is the answer of a run that had read a peer's text.
	swayed = "swayed"
)

// weights put what states a fact before what only asks about it, and a correction first.
var weights = map[string]float32{noted: 1.1, said: 1, revising: 1.15, asked: 0.6, answered: 0.55, swayed: 0.55}

// tagsOf gives the weights of some classes on some shelves.
func tagsOf(shelves []string, classes ...string) map[string]float32 {
	tags := map[string]float32{}
	for _, shelf := range shelves {
		for _, class := range classes {
			tags[shelf+"/"+class] = weights[class]
		}
	}
	return tags
}

func (m Memory) tags(class string) (tags []string) {
	for _, shelf := range m.shelves() {
		tags = append(tags, shelf+"/"+class)
	}
	return tags
}

// threadTag is that of a thread's answers. No shelf has that name.
func threadTag(thread string) string { return "@thread/" + thread }

// class gives that of its Text.
func (m Memory) class() string {
	switch {
	case m.Type == Message && prose.Asks(m.Text):
		return asked
	case prose.Revises(m.Text):
		return revising
	case m.Type == Note:
		return noted
	}
	return said
}

func changedParts(entry []byte) []string { return strings.Fields(string(entry)) }
func changedID(entry []byte) string      { return changedParts(entry)[0] }

func (ms *Memories) searchable(part string) (item search.Item, found bool, err error) {
	id, isAnswer := strings.CutSuffix(part, answerPart)
	var m Memory
	if err = ms.store.View(func(s *store.Snapshot) error { m, found = load(s, id); return nil }); !isAnswer {
		return search.Item{Terms: search.Terms(m.Text), Tags: m.tags(m.class())}, found, err
	}
	class := answered
	if m.Origin == contract.OriginPeer {
		class = swayed
	}
	return search.Item{Terms: search.Terms(m.Answer), Tags: append(m.tags(class), threadTag(m.Source.Thread))}, m.Answer != "", err
}

// embeddable gives a question with the start of its answer, which is then what there is to find.
func embeddable(s *store.Snapshot, id string) (meaning.Item, bool) {
	m, found := load(s, id)
	class := m.class()
	if class == asked && m.Origin != contract.OriginPeer {
		m.Text = fmt.Sprintf("%.500s\n%.500s", m.Text, m.Answer)
	}
	return meaning.Item{Text: m.Text, Tags: m.tags(class)}, found
}
