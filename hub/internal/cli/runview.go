package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/words"
)

// runView shows a chat's run as it happens. Text streams to a screen. A pipe
// gets the final answer alone, since a draft cannot be taken back from it.
type runView struct {
	*app
	hub         client.Client
	run, thread string
	cursor      chat.Cursor
	failure     error
	midLine     bool
}

func (v *runView) show(ctx context.Context, e chat.Event) {
	v.cursor, v.run, v.thread = e.Cursor, cmp.Or(e.Run, v.run), cmp.Or(e.Thread, v.thread)
	if e.Type == chat.EventError {
		v.failure = errors.New(e.Message)
	}
	if v.json {
		_ = v.out.json(e)
		return
	}
	switch e.Type {
	case chat.EventToken:
		if v.out.screen {
			v.out.printf("%s", e.Text)
			v.midLine = !strings.HasSuffix(e.Text, "\n")
		}
	case chat.EventMessage:
		v.endLine()
	case chat.EventSuperseded:
		if v.out.screen {
			v.note(0, "That draft is superseded.")
		}
	case chat.EventSummary:
		v.note(0, "A summary now stands for the thread's first %s.", words.Count(e.Turns, "turn"))
	case chat.EventRecall:
		v.note(strings.Count(e.Key, "/"), "%s recalls %s", e.Agent, someMemories(e.Memories))
	case chat.EventTodos:
		v.showPlan(*e.Todos)
	case chat.EventToolStart, chat.EventToolResult, chat.EventApproval:
		v.showCall(ctx, e)
	case chat.EventReview:
		v.note(0, "%s", strings.TrimSuffix(fmt.Sprintf("Review %d: %s: %s", *e.Iteration+1, strings.ReplaceAll(e.Verdict, "_", " "), e.Feedback), ": "))
	case chat.EventDone:
		if v.endLine(); !v.out.screen && e.Answer != "" {
			v.out.file(strings.TrimSuffix(e.Answer, "\n") + "\n")
		}
	}
}

// someMemories gives enough of each id for `hubbub memory show`.
func someMemories(ids []string) string {
	if len(ids) == 1 {
		return fmt.Sprintf("1 memory: %.8s", ids[0])
	}
	return fmt.Sprintf("%d memories: %s", len(ids), strings.Trim(fmt.Sprintf("%.8s", ids), "[]"))
}

func (v *runView) endLine() {
	if v.midLine {
		v.midLine = false
		v.out.printf("\n")
	}
}

func (v *runView) note(depth int, format string, args ...any) {
	v.endLine()
	v.progress.stylef(dim, "%s%.300s\n", strings.Repeat("  ", depth), words.OneLine(fmt.Sprintf(format, args...)))
}

func (v *runView) showPlan(todos []agent.Todo) {
	v.note(0, "Plan")
	for _, todo := range todos {
		v.note(1, "%s %s", map[string]string{"pending": "[_]", "in_progress": "[>]", "completed": "[x]"}[todo.Status], todo.Content)
	}
}

func (v *runView) showCall(ctx context.Context, e chat.Event) {
	switch depth := strings.Count(e.Key, "/"); {
	case e.Type == chat.EventApproval:
		v.endLine()
		v.decide(ctx, e)
	case e.Error != "":
		v.note(depth, "%s failed: %s", e.Name, e.Error)
	case e.Type == chat.EventToolResult, e.Arguments == "": // A call that was refused never began.
	case e.Name == tool.Task:
		var task agent.Delegation
		_ = json.Unmarshal([]byte(e.Arguments), &task)
		v.note(depth, "%s asks %s: %s", e.Agent, cmp.Or(task.Agent, "nobody"), task.Text)
	default:
		v.note(depth, "%s uses %s %s", e.Agent, e.Name, e.Arguments)
	}
}

// decide shows the exact arguments, and asks if there is a person to ask.
func (v *runView) decide(ctx context.Context, e chat.Event) {
	question, err := client.Get[approval.Approval](ctx, v.hub, client.Path("approvals", e.Approval))
	if err != nil {
		return // It has been answered already.
	}
	v.progress.stylef(bold, "%s\n", question.Title)
	v.progress.printf("  %s\n", indented(visible(question.Detail)))
	verb, answer := "", approval.Answer{}
	for verb == "" && interactive() && err == nil {
		var line string
		line, err = v.ask(ctx, "Allow it? [y]es, [a]lways, or [n]o and a reason: ")
		word, reason, _ := strings.Cut(strings.TrimSpace(line), " ")
		word = strings.ToLower(strings.TrimRight(word, ",:"))
		verb = map[string]string{"y": "approve", "yes": "approve", "a": "approve", "always": "approve", "n": "reject", "no": "reject"}[word]
		if answer.Always, answer.Comment = strings.HasPrefix(word, "a"), reason; verb == "approve" && reason != "" {
			verb = "" // "a different file" and "yes but..." are no approvals.
		}
	}
	if ctx.Err() != nil {
		return
	} else if verb == "" {
		v.progress.printf("It waits for `hubbub approval approve %.8s`, or `reject`.\n", question.ID)
	} else if _, err := client.Post[approval.Approval](ctx, v.hub, client.Path("approvals", question.ID, verb), answer); err != nil {
		v.progress.printf("%v\n", err)
	}
}
