package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow/template"
)

func (w *Workflows) askApproval(x *execution, t *task, work map[string]any) error {
	detail := strings.TrimSpace(template.Text(work["approval"]) + "\n\n" + template.Text(work["input"]))
	if limit := w.config.Now().Limits.Message; len(detail) > int(limit) {
		return errors.New("its question is over " + limit.String() + " (limits.message)")
	}
	x.ask(t, approval.Step, "waits for your approval", detail)
	return nil
}

// doubt has a person say what is to become of a write whose result is unknown.
func (w *Workflows) doubt(x *execution, t *task, why string) {
	schedule.Cancel(x.tx, timeoutTimer+"/"+x.idOf(t))
	x.ask(t, approval.CutOff, "was cut off while it was writing",
		fmt.Sprintf("%s was running, and may or may not have taken effect: %.2000s", x.plan.Steps[t.step].Tool+x.plan.Steps[t.step].Agent, why))
}

func (x *execution) ask(t *task, kind approval.Kind, what, detail string) {
	title := fmt.Sprintf("The step %s of the workflow %s %s", x.plan.Steps[t.step].ID, x.Workflow, what)
	x.shift(t, Waiting, nil)
	x.note(t, eventAsked, approval.Ask(x.tx, approval.Approval{Kind: kind, Title: title, Detail: detail, Execution: x.ID, Key: x.idOf(t)}))
}

// verdict is an approval step's output.
type verdict struct {
	Approved bool   `json:"approved"`
	Comment  string `json:"comment"`
	By       string `json:"by"`
}

// decide is the approval.Decider of both kinds of question.
func (w *Workflows) decide(_ context.Context, who auth.Caller, q approval.Approval, yes bool, answer approval.Answer) error {
	comment := fmt.Sprintf("%.16000s", cmp.Or(answer.Comment, answer.Note))
	return w.store.Update(func(tx *store.Tx) error {
		if _, waits := approval.Find(&tx.Snapshot, q.ID); !waits {
			return approval.ErrAnswered
		}
		return w.onTask(tx, q.Key, func(x *execution, t *task) error {
			step := x.plan.Steps[t.step]
			who.Audit(tx, map[bool]string{true: "approve step", false: "reject step"}[yes], step.ID+" of "+x.Workflow+", in execution "+x.ID)
			switch {
			case !yes && !step.PassesNo:
				w.finish(x, t, nil, errFinal{fmt.Errorf("%s rejected it: %s", who.Name, cmp.Or(comment, "no reason given"))})
			case q.Kind == approval.Step:
				w.finish(x, t, store.JSON(verdict{yes, comment, who.Name}), nil)
			case answer.Done:
				w.finish(x, t, json.RawMessage("null"), nil)
			default:
				x.shift(t, Pending, nil)
			}
			return nil
		})
	})
}
