package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/words"
)

func (a *app) thread() *cobra.Command {
	return group("thread", "See your chats with local agents",
		listing(a, a.withRunning, "list", "List threads, newest first", "/threads", func(threads []chat.Thread) {
			table(a, threads, "No threads yet. Start one with `hubbub chat AGENT`.", "ID AGENT TURNS UPDATED TITLE", func(t chat.Thread) []string {
				return []string{t.ID, t.Agent, strconv.Itoa(t.Turns), when(t.Updated), t.Title}
			})
		}),
		a.connected("show ID", "Print a thread's messages and answers, and its summary", 1, 1, a.showThread))
}

func (a *app) showThread(ctx context.Context, hub client.Client, args []string) error {
	thread, err := client.Get[chat.Thread](ctx, hub, client.Path("threads", args[0]))
	if err != nil {
		return err
	}
	turns, err := client.List[chat.Turn](ctx, hub, client.Path("threads", thread.ID, "turns"), 0)
	if err != nil {
		return err
	}
	slices.Reverse(turns)
	return a.print(turns, func() { a.showTurns(thread, turns) })
}

func (a *app) showTurns(thread chat.Thread, turns []chat.Turn) {
	for i, turn := range turns {
		a.out.stylef(cyan, "You, %s%s\n", when(turn.Time), forgotten(turn.Forgotten == "all"))
		a.out.printf("  %s\n", indented(turn.Message))
		a.out.stylef(magenta, "Run %s, %s%s\n", turn.Run, strings.TrimSuffix(turn.State+", "+turn.Verdict, ", "), forgotten(turn.Forgotten != ""))
		a.out.printf("  %s\n\n", indented(cmp.Or(turn.Error, turn.Answer)))
		if i+1 == thread.Summarized && thread.Summary != "" {
			a.out.stylef(bold, "Summary, which %s is given in place of the %s above\n", thread.Agent, words.Count(i+1, "turn"))
			a.out.printf("  %s\n\n", indented(thread.Summary))
		}
	}
}

func forgotten(is bool) string {
	if is {
		return " (forgotten: no model is given this any more)"
	}
	return ""
}
