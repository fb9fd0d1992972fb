package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/secret"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/wire"
)

// types lists the message types. A reply that is marked with several has the latest.
var types = []string{contract.TypeMessage, contract.TypeProposal, contract.TypeDecision, contract.TypeClose, contract.TypeHandoff}

// maxHandoff bounds, in bytes, what is kept of a note to the person.
const maxHandoff = 64 << 10

// outlet is the one way by which anything of a public turn leaves the hub.
type outlet struct {
	agent   *config.Agent
	guard   *secret.Guard
	preview Preview
	limit   int
	stop    context.CancelCauseFunc

	mu             sync.Mutex
	kind           int // index in types
	text, thinking flow
	handoff        strings.Builder
	data           []byte
	tools          []ToolUse
	private        bool // the rest of the turn is for the person alone
	shut           bool // the turn has been stopped
	size           int
}

// flow is one text on its way out.
type flow struct {
	guard   *secret.Stream
	preview func(string)
	begun   bool
	sent    strings.Builder
}

func newOutlet(turn Turn, agent *config.Agent, guard *secret.Guard, stop context.CancelCauseFunc) *outlet {
	return &outlet{
		agent: agent, guard: guard, preview: turn.Preview, limit: turn.MaxSize, stop: stop,
		text:     flow{guard: guard.Stream(), preview: turn.Preview.Say},
		thinking: flow{guard: guard.Stream(), preview: turn.Preview.Think},
	}
}

func (o *outlet) say(text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.private {
		o.write(&o.text, text)
	} else if o.handoff.Len() < maxHandoff {
		o.handoff.WriteString(words.Cut(text, maxHandoff))
	}
}

func (o *outlet) think(text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.agent.Public.ShareThinking && !o.private {
		o.write(&o.thinking, text)
	}
}

func (o *outlet) write(f *flow, text string) {
	if text = strings.ToValidUTF8(text, "\uFFFD"); text != "" && o.fits(len(text)) {
		f.begun = true
		safe, err := f.guard.Write(text)
		o.release(f, safe, err)
	}
}

// flush lets go of what the guard still holds. A turn that is cut short never gets here.
func (o *outlet) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	thought, thoughtErr := o.thinking.guard.End()
	text, textErr := o.text.guard.End()
	o.release(&o.thinking, thought, cmp.Or(thoughtErr, textErr))
	o.release(&o.text, text, nil)
}

// cutOff ends a reply that the model did not finish. Half a decision is none, and half a secret stays held.
func (o *outlet) cutOff() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.private {
		o.kind, o.text.guard, o.thinking.guard = 0, o.guard.Stream(), o.guard.Stream()
		o.write(&o.text, cutOff)
	}
}

func (o *outlet) release(f *flow, text string, found error) {
	if o.passes(found) && text != "" {
		f.sent.Grow(len(text))
		f.sent.WriteString(text)
		f.preview(text)
	}
}

func (o *outlet) attach(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.private && len(data) > 0 && o.fits(len(data)) && o.passes(o.guard.CheckJSON(data)) {
		o.data = data
	}
}

// passes stops the turn if the guard found something, and reports whether the turn goes on.
func (o *outlet) passes(found error) bool {
	if found != nil {
		o.shut = true
		o.stop(fmt.Errorf("what %s wrote was held back, as %w", o.agent.Name, found))
	}
	return !o.shut
}

func (o *outlet) fits(size int) bool {
	if o.size += size; o.size > o.limit {
		o.shut = true
		o.stop(fmt.Errorf("the reply is over %s, the smaller limits.message of the two hubs", config.Size(o.limit)))
	}
	return !o.shut
}

func (o *outlet) hasSpoken() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.begun
}

// tool shows that a tool is running, until done is called.
func (o *outlet) tool(name string) (done func(failed bool)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.private || o.shut || len(o.tools) >= wire.MaxToolUses {
		return func(bool) {}
	}
	at := len(o.tools)
	o.tools = append(o.tools, ToolUse{Name: name})
	o.preview.Tool(name, "running")
	return func(failed bool) {
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.tools[at].Failed = failed; failed {
			o.preview.Tool(name, "failed")
		} else {
			o.preview.Tool(name, "done")
		}
	}
}

func (o *outlet) mark(messageType string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.kind = max(o.kind, slices.Index(types, messageType))
}

// handOff keeps the rest of the turn for the person.
func (o *outlet) handOff() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.kind, o.private = slices.Index(types, contract.TypeHandoff), true
}

func (o *outlet) isPrivate() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.private
}

func (o *outlet) answer() Answer {
	o.mu.Lock()
	defer o.mu.Unlock()
	return Answer{
		Type: types[o.kind], Text: o.text.sent.String(), Data: o.data,
		Thinking: o.thinking.sent.String(), Tools: o.tools, Handoff: o.handoff.String(),
	}
}
