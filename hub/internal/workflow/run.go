package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
)

// startRun gives a task to an agent. The run begins and ends in the transactions of its step, so neither happens twice.
func (w *Workflows) startRun(x *execution, t *task, work map[string]any) error {
	step := x.plan.Steps[t.step]
	input, quotes := x.compose(t, work["input"])
	if limit := w.config.Now().Limits.Message; strings.TrimSpace(input) == "" {
		if string(x.board[plan.Request].value) == `""` {
			return fmt.Errorf("its input is empty; start again with a request, as in `hubbub workflow run %s REQUEST`", x.Workflow)
		}
		return errors.New("its input is empty")
	} else if len(input) > int(limit) {
		return errors.New("its input is over " + limit.String() + " (limits.message)")
	}
	leaves := func(s *plan.Step) bool {
		speaker, err := w.config.Now().Agent(s.Agent)
		return s.Kind == plan.Conversation || len(s.Publish) > 0 || err == nil && speaker.Outside != nil
	}
	run := w.agents.Start(x.tx, agent.Request{
		Agent: step.Agent, Text: input, Tainted: x.tainted,
		Step: &agent.StepOf{
			ID: x.idOf(t), Origin: kind + " " + x.ID, Workflow: x.Workflow, Named: step.Tools, Schema: step.Shape.Text, Cause: x.cause(),
			Quotes: quotes, Outward: slices.ContainsFunc(x.plan.Steps, leaves),
		},
	})
	x.note(t, eventRef, run.ID)
	return nil
}

func (w *Workflows) endRun(tx *store.Tx, result agent.Result) error {
	return w.onTask(tx, result.Request.Step.ID, func(x *execution, t *task) error {
		if t.state != Running { // It has timed out, and waits for another try.
			return nil
		}
		value, err := x.plan.Steps[t.step].Shape.Read(result.Answer.Text)
		if x.taint(result.Tainted); result.State == agent.Cancelled || result.Writes != "" { // Another try would undo a person's stop, or write again.
			err = errFinal{errors.New(result.Error + result.Writes)}
		} else if result.Error != "" {
			err = errors.New(result.Error)
		} else if verdict := result.Answer.Verdict; cmp.Or(verdict, agent.Satisfied) != agent.Satisfied { // The review has had its own tries.
			err = errFinal{fmt.Errorf("its answer has not passed its review (%s); see `hubbub run show %.8s`", verdict, result.ID)}
		}
		if err == nil && result.Swayed {
			x.note(t, eventSwayed, "")
		}
		w.finish(x, t, value, err)
		return nil
	})
}
