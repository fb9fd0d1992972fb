package model

import (
	"cmp"
	"encoding/json"
	"fmt"
)

// chunk is one event of a chat completions stream. Any part may be missing.
type chunk struct {
	Model   string `json:"model"`
	Choices []struct {
		Delta struct {
			Content          string      `json:"content"`
			ReasoningContent string      `json:"reasoning_content"`
			Reasoning        string      `json:"reasoning"`
			ToolCalls        []callPiece `json:"tool_calls"`
		} `json:"delta"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		TotalTokens int `json:"total_tokens"`
	} `json:"usage"`
	Error any `json:"error"`
}

type callPiece struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"` // a piece of a string or, from some servers, a whole object
	} `json:"function"`
	Extra json.RawMessage `json:"extra_content"`
}

func (a *assembly) addChunk(data []byte) error {
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return fmt.Errorf("the server sent what is not a chat completion chunk: %q", data)
	}
	if c.Error != nil {
		return streamFailure(c.Error)
	}
	a.reply.Tokens, a.served = cmp.Or(c.Usage.TotalTokens, a.reply.Tokens), cmp.Or(a.served, c.Model)
	if len(c.Choices) == 0 {
		return nil
	}
	delta := c.Choices[0].Delta
	if err := a.stop(c.Choices[0].FinishReason, true); err != nil {
		return err
	}
	if delta.ReasoningContent != "" {
		a.reply.ThinkingField = "reasoning_content"
		a.think(delta.ReasoningContent)
	} else if delta.Reasoning != "" {
		a.reply.ThinkingField = "reasoning"
		a.think(delta.Reasoning)
	}
	a.tags.write(delta.Content)
	a.size += len(delta.Content) + len(delta.ReasoningContent) + len(delta.Reasoning)
	for _, piece := range delta.ToolCalls {
		a.addToCall(piece)
	}
	if delta.Content != "" && delta.ReasoningContent+delta.Reasoning == "" && delta.ToolCalls == nil && len(c.Choices) == 1 && !a.finished && c.Usage.TotalTokens == 0 {
		a.envelope = envelopeOf(data, "content", delta.Content)
	}
	return nil
}
