package remote

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/diff"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	pinPrefix = "tool-pin/" // the hub's name for a tool → pin
	// maxPins stops a server that keeps making up names. A pin outlives its tool, which could else return changed.
	maxPins = 2 * maxTools
)

// pin is the definition that a tool may be used under, and any other that the server now gives.
type pin struct {
	Server   string `json:"server"`
	Approved string `json:"approved"`
	Proposed string `json:"proposed,omitempty"`
	Question string `json:"question,omitempty"` // none, once Proposed is rejected
}

// pin compares each tool with its pin, and says why any is held. With askAgain, a
// rejected change is put to the person anew, who would else have no way to think again.
func (s *server) pin(tools map[string]definition, askAgain bool) (map[string]string, error) {
	pinned, err := s.all.store.Names(pinPrefix + s.prefix)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	var updates errgroup.Group // Made at once, they share their syncs.
	held, room := map[string]string{}, maxPins-len(pinned)
	hold := func(name, why string) {
		mu.Lock()
		defer mu.Unlock()
		held[name] = why
	}
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		if !slices.Contains(pinned, strings.TrimPrefix(name, s.prefix)) {
			if room--; room < 0 {
				hold(name, fmt.Sprintf("its server has named over %d tools; rename the server to start afresh", maxPins))
				continue
			}
		}
		updates.Go(func() error {
			return s.all.store.Update(func(tx *store.Tx) error {
				hold(name, s.compare(tx, name, tools[name].text, askAgain).whyHeld())
				return nil
			})
		})
	}
	return held, updates.Wait()
}

func (s *server) compare(tx *store.Tx, name, text string, askAgain bool) pin {
	var old pin
	tx.Get(pinPrefix+name, &old)
	next := pin{Server: s.name, Approved: cmp.Or(old.Approved, text)}
	switch {
	case text == next.Approved:
	case text == old.Proposed && (old.Question != "" || !askAgain):
		return old
	default:
		next.Proposed, next.Question = text, approval.Ask(tx, approval.Approval{
			Kind: approval.ToolChange, Tool: name, Subject: fmt.Sprintf("%x", sha256.Sum256([]byte(text))),
			Title:  fmt.Sprintf("%s has changed its tool %s", s.source(), name),
			Detail: diff.Unified("pinned", "now", old.Approved, text),
		})
	}
	if old.Question != "" {
		approval.Withdraw(tx, old.Question)
	}
	if next != old {
		tx.Put(pinPrefix+name, next)
	}
	return next
}

func (p pin) whyHeld() string {
	switch {
	case p.Proposed == "":
		return ""
	case p.Question == "":
		return "its definition has changed, and a person rejected the change"
	}
	return "its definition has changed; a person can see how in `hubbub approval list`"
}

// Decide is the approval.Decider of changed tools.
func (s *Servers) Decide(_ context.Context, who auth.Caller, q approval.Approval, yes bool, _ approval.Answer) error {
	var p pin
	err := s.store.Update(func(tx *store.Tx) error {
		if tx.Get(pinPrefix+q.Tool, &p); p.Question != q.ID {
			return approval.ErrAnswered
		}
		action := "reject tool change"
		if p.Question = ""; yes {
			action, p.Approved, p.Proposed = "approve tool change", p.Proposed, ""
		}
		approval.Withdraw(tx, q.ID)
		tx.Put(pinPrefix+q.Tool, p)
		who.Audit(tx, action, q.Tool+" "+q.Subject)
		return nil
	})
	var owner *server
	if s.with(func() { owner = s.named[p.Server] }); err != nil || owner == nil {
		return err
	}
	return owner.publish(nil)
}
