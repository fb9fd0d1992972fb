package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/words"
)

func (a *app) run() *cobra.Command {
	return group("run", "See and stop what the local agents do in each turn",
		listing(a, a.withRunning, "list", "List runs, newest first", "/runs", a.showRuns),
		remote(a, "show ID", "Print a run's thinking, tool calls, delegations, reviews and answer", 1, get[agent.RunDetail]("/runs"), a.showRun),
		a.connected("watch ID", "Follow a chat's run from its start", 1, 1, func(ctx context.Context, hub client.Client, args []string) error {
			return (&runView{app: a, hub: hub}).follow(ctx, hub.Follow(ctx, args[0], chat.Cursor{}))
		}),
		remote(a, "cancel ID", "Stop a run, with its delegates", 1, func(ctx context.Context, hub client.Client, args []string) (agent.Run, error) {
			return client.Post[agent.Run](ctx, hub, client.Path("runs", args[0], "cancel"), nil)
		}, func(r agent.Run) { a.out.printf("Run %s is %s.\n", r.ID, r.State) }))
}

func (a *app) showRuns(runs []agent.Run) {
	table(a, runs, "No agent has run yet.", "ID AGENT STATE STARTED TOKENS FOR", func(r agent.Run) []string {
		return []string{r.ID, r.Agent, r.State, when(r.Started), strconv.Itoa(r.Tokens), r.Origin}
	})
}

func (a *app) showRun(r agent.RunDetail) {
	a.out.stylef(bold, "Run %s of %s, for %s\n", r.ID, r.Agent, r.Origin)
	a.out.printf("It is %s, after %s, %s and %s.\n", r.State, words.Count(r.ModelCalls, "model call"), words.Count(r.ToolCalls, "tool call"), words.Count(r.Tokens, "token"))
	for _, step := range r.Steps {
		margin := strings.Repeat("    ", strings.Count(step.Key, "/"))
		for _, part := range partsOf(r.Run, step) {
			if title, text := part[0], part[1]; text != "" {
				a.out.stylef(bold, "\n%s%s", margin, words.OneLine(title))
				a.out.stylef(dim, ", at %s\n", step.Time.Sub(r.Started).Round(time.Millisecond))
				a.out.printf("%s  %s\n", margin, strings.ReplaceAll(text, "\n", "\n  "+margin))
			}
		}
	}
}

// partsOf gives the titles and texts with which a step is shown.
func partsOf(r agent.Run, step agent.Step) [][2]string {
	message, answer := cmp.Or(step.Message, &model.Message{}), cmp.Or(step.Answer, &agent.Answer{})
	switch step.Type {
	case agent.StepStarted:
		return [][2]string{{"You wrote", step.Arguments}}
	case agent.StepSummarized:
		return [][2]string{{"The thread was summarized", "The summary stands for its first " + words.Count(step.Turns, "turn") + "."}}
	case agent.StepRecalled:
		return [][2]string{{step.Agent + " recalled", strings.Join(step.Memories, "\n")}}
	case agent.StepModel:
		return [][2]string{{step.Agent + " thought", message.Thinking}, {step.Agent + " wrote", message.Text}}
	case agent.StepSent:
		return [][2]string{{"The message left this hub", "For " + step.Agent + ", at " + step.Arguments}}
	case agent.StepAsked:
		return [][2]string{{"A model that was asked wrote", message.Text}}
	case agent.StepGraded:
		return [][2]string{{"Review by the rubric " + step.Grade.Rubric, strings.TrimSuffix(step.Grade.Verdict+": "+step.Grade.Feedback, ": ")}}
	case tool.TypeQuestion:
		return [][2]string{{step.Agent + " asked you about " + step.Tool, step.Arguments}}
	case tool.TypeVerdict:
		return [][2]string{{"Your word on " + step.Tool, cmp.Or(step.Error, "approved")}}
	case tool.TypeCall:
		return [][2]string{{"Call of " + step.Tool, step.Arguments}}
	case tool.TypeResult:
		return [][2]string{{"Result of " + step.Tool, step.Output}, {"Error of " + step.Tool, step.Error}}
	}
	if r.Thread != "" {
		return [][2]string{{"Answer", answer.Text}, {"Error", step.Error}}
	}
	return [][2]string{{"Sent to the peer, as a " + answer.Type, answer.Text}, {"For you alone", answer.Handoff}, {"Error", step.Error}}
}
