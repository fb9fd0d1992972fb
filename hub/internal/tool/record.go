package tool

import (
	"time"
)

// Record is how a call stands in the journal.
type Record struct {
	Time      time.Time `json:"time"`
	Type      string    `json:"type"`
	Key       string    `json:"key,omitempty" doc:"Its place in the run. A delegate's steps have the key of their task, a slash, and their own"`
	Agent     string    `json:"agent,omitempty"`
	CallID    string    `json:"call_id,omitempty"`
	Tool      string    `json:"tool,omitempty"`
	Arguments string    `json:"arguments,omitempty"`
	Approval  string    `json:"approval,omitempty" doc:"The id of the question"`
	Digest    string    `json:"digest,omitempty" doc:"Of the tool's definition, in a question, and in the call of a tool that is not read-only"`
	Output    string    `json:"output,omitempty"`
	Error     string    `json:"error,omitempty"`
	FromPeer  bool      `json:"from_peer,omitempty"`
}

// The types of a Record, in their order. A call that the gate refused has only a result.
const (
	TypeQuestion = "tool_question"
	// TypeVerdict has an Error if the person said no.
	TypeVerdict = "tool_verdict"
	TypeCall    = "tool_call"
	TypeResult  = "tool_result"
)

// Inherited stands, in a Run's Past, for the result that the same call had in another run.
const Inherited = "inherited"
