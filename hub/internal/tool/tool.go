// Package tool is the gate: the one path that every tool call takes, whoever
// asks and wherever the tool lives. It writes each call to the journal.
package tool

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// The hub's own tools. Their names are known without a running hub, and no plugin may take one.
const (
	Todos            = "write_todos"
	Task             = "task"
	ConversationList = "conversation_list"
	ConversationRead = "conversation_read"
	DocumentList     = "document_list"
	DocumentSearch   = "document_search"
	DocumentRead     = "document_read"
	DocumentDraft    = "document_draft"
	WhiteboardRead   = "whiteboard_read"
	WhiteboardWrite  = "whiteboard_write"
	MemorySave       = "memory_save"
	MemorySearch     = "memory_search"
	MemoryGraph      = "memory_graph"
	MemoryPublish    = "memory_publish"
)

// Hub is their Source.
const Hub = "the hub"

// BuiltIn lists them. They are private: no run that faces an outsider has one.
var BuiltIn = []string{
	Todos, Task, ConversationList, ConversationRead, DocumentList, DocumentSearch, DocumentRead, DocumentDraft,
	WhiteboardRead, WhiteboardWrite, MemorySave, MemorySearch, MemoryGraph, MemoryPublish,
}

// Recalls reports whether a tool gives memories. A person may delete those, so only the run that has asked keeps its result, and only while it lasts.
func Recalls(name string) bool { return name == MemorySearch || name == MemoryGraph }

// Tool is a named function, as its owner hands it to the gate.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	ReadOnly    bool            `json:"read_only"`
	Network     bool            `json:"network" doc:"It may reach other machines"`
	Source      string          `json:"source" doc:"What supplies it"`
	Held        string          `json:"held,omitempty" doc:"Why it cannot be used until a person has looked"`
	// Untimed is for a tool whose work has bounds of its own, as a delegate's has.
	Untimed bool `json:"-"`
	// Unasked is for a tool that writes only what is its agent's own, and so never waits for a person.
	Unasked bool `json:"-"`

	// Prepare, unless nil, does slow work that is no part of a call, such as compiling, before the deadline starts.
	Prepare func(context.Context) error `json:"-"`
	// Run gives JSON. A model is given a JSON string as its plain text.
	Run func(ctx context.Context, arguments []byte) ([]byte, error) `json:"-"`
}

// Digest changes with all that a person goes by in approving the tool.
func (t Tool) Digest() string {
	definition, _ := json.Marshal([]any{t.Source, t.Name, t.Description, t.Schema, t.ReadOnly})
	return fmt.Sprintf("%x", sha256.Sum256(definition))
}

// Whitelist is exact names and globs. An empty one allows nothing.
type Whitelist []string

// Allows reports whether a tool is on the list.
func (w Whitelist) Allows(name string) bool {
	return slices.ContainsFunc(w, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // A bad pattern matches nothing, and Check says so.
		return matched
	})
}

// MayAllow reports whether a name that starts with prefix could be on the list.
func (w Whitelist) MayAllow(prefix string) bool {
	return slices.ContainsFunc(w, func(pattern string) bool {
		for end := len(pattern); end > 0; end-- {
			if matched, _ := path.Match(pattern[:end], prefix); matched {
				return true
			}
		}
		return false
	})
}

// Check finds the first pattern that matches none of the names, and could match
// no name that starts with one of the prefixes.
func (w Whitelist) Check(names, prefixes []string) (index int, err error) {
	for i, pattern := range w {
		if alone := (Whitelist{pattern}); !slices.ContainsFunc(names, alone.Allows) && !slices.ContainsFunc(prefixes, alone.MayAllow) {
			return i, fmt.Errorf("unknown tool %q%s", pattern, refusal.Hint(pattern, slices.Values(names)))
		}
	}
	return 0, nil
}
