package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent/remote"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/outbound"
	"github.com/hubbub/hubbub/hub/internal/secret"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/contract"
)

const placePrefix = "outside/" // thread → place

// place is where a thread stands with the outside agent at a URL.
type place struct {
	URL string
	remote.Place
}

// leaves reports whether a call hands an outside agent a task that a peer's text may have shaped, and that has not left before.
func (t *turn) leaves(call tool.Call) bool {
	var task Delegation
	if call.Name != tool.Task || t.unswayed || json.Unmarshal([]byte(call.Arguments), &task) != nil {
		return false
	}
	delegate, err := t.runner.Config.Now().Agent(task.Agent)
	if err != nil || delegate.Outside == nil {
		return false
	}
	_, sent := t.past.step(StepSent, t.turnOf(delegate, call.Key).nextKey())
	return !sent
}

// replyFromOutside is reply, for another vendor's agent. That is sent the last message alone, and what it says counts as a peer's.
func (t *turn) replyFromOutside(messages []model.Message) ([]model.Message, error) {
	step := Step{Record: tool.Record{Type: StepModel, Key: t.nextKey(), Agent: t.agent.Name}, Draft: newDraft()}
	if before, done := t.past.step(step.Type, step.Key); done {
		return []model.Message{*before.Message}, nil
	} else if _, sent := t.past.step(StepSent, step.Key); sent {
		return nil, fmt.Errorf("the hub stopped while %s was at work, so the result is unknown: %w", t.agent.Name, tool.ErrUnsure)
	}
	request, err := t.requestFor(messages[len(messages)-1].Text)
	if err != nil {
		return nil, err
	}
	transport, err := outbound.Transport(t.runner.Config.Home(), t.runner.Config.Now().Settings)
	if err != nil {
		return nil, err
	}
	defer transport.CloseIdleConnections()
	t.Taint() // Its errors are its text too.
	sent := Step{Record: tool.Record{Type: StepSent, Key: step.Key, Agent: t.agent.Name, Arguments: t.agent.Outside.URL}, Origin: contract.OriginPeer}
	if err := cmp.Or(t.charge(&t.record.ModelCalls, t.limits.ModelCalls, " model calls", "model_calls"), t.note(sent, nil)); err != nil {
		return nil, err
	}
	to, err := t.voice(step.Draft)
	if err != nil {
		return nil, err
	}
	defer t.occupy()()
	var previewed strings.Builder
	request.Transport, request.Think, request.Say = transport, to.think, func(text string) { previewed.WriteString(text); to.say(text) }
	reply, err := remote.Ask(t.ctx, request)
	if to.end(err == nil); err != nil {
		return nil, fmt.Errorf("the outside agent %s: %.4000s", t.agent.Name, err.Error())
	} else if !strings.HasPrefix(reply.Text, previewed.String()) { // As another try, it replaces the preview.
		step.Draft = newDraft()
	}
	step.Message, t.place = &model.Message{Role: model.Assistant, Text: reply.Text}, reply.Place
	return []model.Message{*step.Message}, t.note(step, func(tx *store.Tx) {
		if request.Converses {
			tx.Put(placePrefix+t.now().Thread, place{t.agent.Outside.URL, reply.Place})
		}
	})
}

// requestFor checks all that can be known before anything leaves.
func (t *turn) requestFor(text string) (r remote.Request, err error) {
	outside, thread := t.agent.Outside, t.now().Thread
	if schema := t.shape().Text; schema != nil {
		text += "\n\n" + schemaRule + string(schema)
	}
	r = remote.Request{
		Agent: outside, Secret: t.runner.Secrets.Key(outside.Secret), Place: t.place, Text: text, Limit: t.limits.Message,
		Converses: t.parent == nil && thread != "",
	}
	switch held := t.checkOutgoing(text); {
	case held != nil:
		return r, fmt.Errorf("nothing was sent to %s, as %w", t.agent.Name, held)
	case t.readOnly:
		return r, fmt.Errorf("%s is outside this hub, and so has no part in the lounge", t.agent.Name)
	case outside.Secret != "" && r.Secret == "":
		return r, fmt.Errorf("the secret of %s is not set; set it with `hubbub secret set %s`", t.agent.Name, outside.Secret)
	case !r.Converses:
		return r, nil
	}
	var last place
	if _, err = t.runner.Store.Get(placePrefix+thread, &last); last.URL == outside.URL {
		r.Place = last.Place
	}
	return r, err
}

// checkOutgoing guards a text for every agent that may have had a say in it. By way of delegates, the team's notes
// and whiteboards that is any of them, except in a chat with the outside agent itself, where the person wrote it.
func (t *turn) checkOutgoing(text string) error {
	files := t.runner.Config.Now()
	var agents []*config.Agent
	for above := t; above != nil; above = above.parent { // Their files may have gone since they began.
		agents = append(agents, above.agent)
	}
	var unknown error
	if t.parent != nil || t.step != nil {
		agents, unknown = append(agents, files.Agents...), files.AnyUnguarded()
	}
	if err := t.runner.guard().Check(text); err != nil {
		return err
	}
	for _, a := range agents {
		if err := files.Unguarded(a); err != nil {
			return err
		} else if err := secret.NewGuard(a.Guarded(), nil).Check(text); err != nil {
			return fmt.Errorf("%w in %s", err, a.Source.File)
		}
	}
	return unknown
}
