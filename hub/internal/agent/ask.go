package agent

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/contract"
)

// cutOff ends a reply that the model did not finish.
const cutOff = " [cut off]"

func newDraft() uint64 { return uint64(rand.Uint32()) + 1 }

// complete makes one model call and journals the reply in a step, unless the run has done that before.
func (r *run) complete(ctx context.Context, step Step, voice func(uint64) (speech, error), settings config.Model, request model.Request) (model.Message, error) {
	if before, done := r.past.step(step.Type, step.Key); done {
		return *before.Message, nil
	}
	if err := r.charge(&r.record.ModelCalls, r.limits.ModelCalls, " model calls", "model_calls"); err != nil {
		return model.Message{}, err
	}
	if err := r.afford(); err != nil {
		return model.Message{}, err
	}
	step.Draft = newDraft()
	to, err := voice(step.Draft)
	if err != nil {
		return model.Message{}, err
	}
	defer r.occupy()()
	request.Say, request.Think = to.say, to.think
	reply, err := r.runner.Models.Complete(ctx, settings, request)
	to.end(err == nil)
	r.mu.Lock()
	r.record.Tokens += reply.Tokens
	r.runner.tally.ask(reply.Tokens)
	r.mu.Unlock()
	charge := func(tx *store.Tx) { r.spend(tx, reply.Tokens) }
	if err != nil { // A call that was cut off counts too, or a peer could spend without end by pausing.
		_ = r.Commit(func(tx *store.Tx) error { charge(tx); return nil })
		return model.Message{}, err
	}
	if reply.CutOff && len(reply.Calls) == 0 {
		reply.Text += cutOff
	}
	step.Message, step.Tokens = &reply.Message, max(reply.Tokens, 1)
	return reply.Message, r.note(step, charge)
}

// ask makes a model call that is no part of an agent's own thought, such as a grader's or a plugin's.
// With a key, it is not made again after a restart.
func (r *run) ask(ctx context.Context, key string, prompt *contract.Prompt) (model.Message, error) {
	settings, err := r.runner.Config.Now().Model(prompt.Model)
	if err != nil {
		return model.Message{}, err
	}
	messages := []model.Message{{Role: model.System, Text: prompt.System}, {Role: model.User, Text: prompt.Text}}
	if prompt.System == "" {
		messages = messages[1:]
	}
	return r.complete(ctx, Step{Record: tool.Record{Type: StepAsked, Key: key}}, silence, settings, model.Request{Messages: messages})
}

// Ask puts a prompt to a model, in a run of its own. A reply that read finds a fault in is sent back with that, twice at most.
func (r *Runner) Ask(ctx context.Context, agent string, origin Origin, prompt *contract.Prompt, read func(reply string) error) (id string, _ error) {
	return r.execute(ctx, agent, origin, func(current *run) (*Answer, error) {
		for misses, asked := 1, prompt; ; misses++ {
			reply, err := current.ask(current.ctx, "", asked)
			if err != nil {
				return nil, err
			} else if reply.CutOff {
				return nil, errors.New("the model's reply was cut off")
			} else if err = read(reply.Text); err == nil || misses == maxMisses {
				return nil, err
			}
			fault := Quoted("Your last reply could not be used. Reply anew. Its fault was", err.Error())
			asked = &contract.Prompt{Model: prompt.Model, System: prompt.System, Text: prompt.Text + "\n\n" + fault}
		}
	})
}

func (r *run) askForPlugin(ctx context.Context, prompt *contract.Prompt) (string, error) {
	reply, err := r.ask(ctx, "", prompt)
	return reply.Text, err
}

// LendModel is for a plugin call outside any run. Most never ask a model, so each ask becomes a run of its own.
func (r *Runner) LendModel(ctx context.Context, name string, origin Origin) context.Context {
	var asked atomic.Int64
	return capability.WithAsker(ctx, func(ctx context.Context, prompt *contract.Prompt) (text string, err error) {
		if limit := r.Config.Now().Limits.ModelCalls; asked.Add(1) > int64(limit) {
			return "", overBudget(limit, " model calls", "model_calls")
		}
		_, err = r.execute(ctx, name, origin, func(current *run) (_ *Answer, err error) {
			text, err = current.askForPlugin(current.ctx, prompt)
			return nil, err
		})
		return text, err
	})
}
