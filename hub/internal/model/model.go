// Package model asks a model server for one streamed reply. It touches the network,
// and keeps in the store which models start their replies in thinking.
package model

import (
	"encoding/json"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// The roles of a Message.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
	ToolRole  = "tool"
)

// Message is one step of a model's context.
type Message struct {
	Role     string     `json:"role"`
	Text     string     `json:"text,omitempty"`
	Thinking string     `json:"thinking,omitempty"`
	Calls    []ToolCall `json:"calls,omitempty"`
	// Origin says who wrote a user's message. No server is told.
	Origin string `json:"origin,omitempty"`
	// CutOff says that the server stopped the model before it had finished.
	CutOff bool `json:"cut_off,omitempty"`
	// CallID names the call that a tool's message answers.
	CallID string `json:"call_id,omitempty"`
	// Model wrote the message: its name under `models`, which then stood for ServerModel.
	Model       string `json:"model,omitempty"`
	ServerModel string `json:"server_model,omitempty"`
	// ThinkingField and Blocks say how the thinking came. Some servers demand
	// it back in that form, and no other model may be given it.
	ThinkingField string  `json:"thinking_field,omitempty"`
	Blocks        []Block `json:"blocks,omitempty"`
}

func (m Message) writtenBy(model config.Model) bool {
	return m.Model == model.Name && m.ServerModel == model.Model
}

// Block is a part of an Anthropic reply other than its text. One of type
// tool_use only keeps the place of the message's next call.
type Block struct {
	Type string `json:"type"`
	// At is how many bytes of the message's text come before it.
	At        int    `json:"at,omitempty"`
	Thinking  string `json:"thinking,omitempty"`
	Signature string `json:"signature,omitempty"`
	Data      string `json:"data,omitempty"`
}

// ToolCall is a model's wish to use a tool. Its arguments are not yet checked.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	// Extra is a signature that the server wants back with the call.
	Extra json.RawMessage `json:"extra,omitempty"`
}

// Tool is a tool as a model is offered it.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Request asks for one reply.
type Request struct {
	Messages []Message
	Tools    []Tool
	// Say and Think get the reply's text and thinking as they arrive.
	Say, Think func(string)

	replay replay
	habit  habit
}

// Reply is a model's answer, and what the call cost, with every attempt.
type Reply struct {
	Message
	Tokens  int
	counted bool // by the server
	// served is the name that the server gave the model. unmarked says that it began in thinking, with no tag.
	served   string
	unmarked bool
}
