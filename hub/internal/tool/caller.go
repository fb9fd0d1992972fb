package tool

import (
	"slices"

	"github.com/hubbub/hubbub/hub/internal/store"
)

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
