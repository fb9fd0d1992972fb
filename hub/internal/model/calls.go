package model

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
)

type partialCall struct {
	ToolCall
	index     *int
	arguments strings.Builder
}

func (a *assembly) addToCall(piece callPiece) {
	call := a.callFor(piece)
	if call == nil {
		call = &partialCall{index: piece.Index}
		a.calls = append(a.calls, call)
	}
	call.ID, call.Name = cmp.Or(call.ID, piece.ID), cmp.Or(call.Name, piece.Function.Name)
	if piece.Extra != nil {
		call.Extra = piece.Extra
	}
	var text string
	if raw := piece.Function.Arguments; json.Unmarshal(raw, &text) != nil {
		text = string(raw)
	}
	call.arguments.WriteString(text)
	a.size += len(text) + len(piece.Function.Name)
}

// callFor finds the call that a piece continues. Servers differ: a new id is a
// new call whatever its index, and a piece with neither continues the last.
func (a *assembly) callFor(piece callPiece) *partialCall {
	for _, call := range slices.Backward(a.calls) {
		sameIndex := piece.Index == nil || call.index != nil && *call.index == *piece.Index
		if piece.ID != "" && call.ID == piece.ID || sameIndex && (piece.ID == "" || call.ID == "") {
			if name := piece.Function.Name; piece.ID == "" && name != "" && (name != cmp.Or(call.Name, name) || json.Valid([]byte(call.arguments.String()))) {
				return nil // That call is another tool's, or is whole, so this is the next one from a server that sends no ids.
			}
			return call
		}
	}
	return nil
}

// awaitsArguments reports whether the last call has none yet. In a reply that stops early, it would pass for a call that needs none.
func (a *assembly) awaitsArguments() bool {
	return len(a.calls) > 0 && strings.TrimSpace(a.calls[len(a.calls)-1].arguments.String()) == ""
}

func (a *assembly) wholeCalls() (calls []ToolCall) {
	whole := a.calls
	if a.reply.CutOff && a.awaitsArguments() {
		whole = whole[:len(whole)-1]
	}
	for _, call := range whole {
		call.ID, call.Arguments = cmp.Or(call.ID, rand.Text()[:9]), cmp.Or(strings.TrimSpace(call.arguments.String()), "{}")
		calls = append(calls, call.ToolCall)
	}
	return calls
}

// acceptable mends a call for the history. Servers parse that, and refuse all of it for one bad call.
func (c ToolCall) acceptable() ToolCall {
	if c.Name, c.Arguments = identifier(c.Name), strings.TrimSpace(c.Arguments); !json.Valid([]byte(c.Arguments)) || c.Arguments[0] != '{' {
		c.Arguments = "{}"
	}
	return c
}
