package tool

import (
	"errors"
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/retention"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// ErrSuspended is the cause with which a run is stopped that will be taken up again.
var ErrSuspended = errors.New("the hub stopped")

// ErrUnsure marks the failure of a tool that was stopped while it may have been writing.
var ErrUnsure = errors.New("it may or may not have taken effect")

// LostError is the failure of a tool that gave no answer, as when its process died.
type LostError struct{ Cause error }

func (e LostError) Error() string { return e.Cause.Error() }
func (e LostError) Unwrap() error { return e.Cause }

// Caller is what the gate must know of whoever asks.
type Caller struct {
	Whitelist Whitelist
	// Public says that it faces an outsider.
	Public bool
	// ReadOnly says that it has no tool that writes, whatever its whitelist says.
	ReadOnly bool
	// Agent is empty for a person, who needs nobody's approval.
	Agent string
	// Unattended are the tools that it may use without asking. Once its run has
	// read a peer's text, those that are not among Named ask all the same.
	Unattended Whitelist
	Named      []string
	// Space, if it is set, is the only one whose documents it may read.
	Space string
	// Step names the task of a workflow that it works on, if any.
	Step string
	Run  Run
}

func (c *Caller) has(name string) bool {
	return c.Whitelist.Allows(name) && (!c.Public || !slices.Contains(BuiltIn, name))
}

func (c *Caller) takes(tool *entry) bool {
	return tool != nil && c.has(tool.Name) && (tool.ReadOnly || !c.ReadOnly)
}

// Run is what a call is a part of.
type Run interface {
	// Stream is the journal stream that gets the Records.
	Stream() string
	// Charge takes one call from the budget, or says why it cannot.
	Charge() error
	// Commit makes a change to the store.
	Commit(func(*store.Tx) error) error
	// BeforeWrite returns once all that was committed is on disk, since a tool that writes is about to run.
	BeforeWrite() error
	// Past gives the Records that the call with a key wrote before a restart, by type.
	Past(key string) map[string]Record
	// Wait says that a person is being waited for, until done is called.
	Wait() (done func())
	// Taint says that it has read a peer's text, and Tainted reports that.
	Taint()
	Tainted() bool
}

// Call is one use of a tool. Its ID, Name and Arguments may be anything that a model wrote.
type Call struct {
	// Key is its place in the run, which is the same when the run is taken up again.
	Key                 string
	ID, Name, Arguments string
	// Network says that this call reaches it, though its tool need not.
	Network bool
}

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

// Borrower is the Caller of a program whose token names some tools. Naming them was a person's approval.
func (g *Gate) Borrower(who auth.Caller) *Caller {
	return &Caller{Whitelist: who.Tools, Public: true, Run: direct{g.store}}
}

// directStream has the Records of the calls that belong to no run.
const directStream = "tool-calls"

// Retention deletes the old ones.
var Retention = retention.Rule{Stream: directStream, Period: retention.Logs}

// direct is the Run of a call that a person makes.
type direct struct{ *store.Store }

func (direct) Stream() string                             { return directStream }
func (direct) Charge() error                              { return nil }
func (d direct) Commit(apply func(*store.Tx) error) error { return d.Update(apply) }
func (direct) BeforeWrite() error                         { return nil }
func (direct) Past(string) map[string]Record              { return nil }
func (direct) Wait() func()                               { return func() {} }
func (direct) Taint()                                     {}
func (direct) Tainted() bool                              { return false }
