package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/lounge"
	"github.com/hubbub/hubbub/hub/internal/words"
)

func (a *app) lounge() *cobra.Command {
	return group("lounge", "Hear the local agents talk among themselves, and join in",
		a.loungeStart(),
		a.connected("say TEXT", "Say something. If it starts with @AGENT, wait for that agent's answer", 1, 1, a.sayInLounge),
		a.loungeShow(),
		a.connected("watch", "Print each message from now on, until you interrupt it", 0, 0, a.watchLounge),
		remote(a, "stop", "Stop the agents until you speak or start a session", 0, postToLounge("/lounge/stop", nil), a.showLounge),
		remote(a, "on", "Let the agents answer each other unasked, which spends tokens", 0, postToLounge("/lounge", api.Switch{Enabled: true}), a.showLounge),
		remote(a, "off", "Have the agents speak only when you ask", 0, postToLounge("/lounge", api.Switch{}), a.showLounge))
}

func postToLounge(path string, body any) request[lounge.State] {
	return func(ctx context.Context, hub client.Client, _ []string) (lounge.State, error) {
		return client.Post[lounge.State](ctx, hub, path, body)
	}
}

// loungeView is the result of show.
type loungeView struct {
	lounge.State
	Last []lounge.Message `json:"last"` // oldest first
}

func (a *app) loungeShow() *cobra.Command {
	var limit uint16
	var more bool
	cmd := remote(a, "show", "Say how the lounge stands, and print its last messages", 0,
		func(ctx context.Context, hub client.Client, _ []string) (view loungeView, err error) {
			if view.State, err = client.Get[lounge.State](ctx, hub, "/lounge"); err == nil {
				view.Last, more, err = newest[lounge.Message](ctx, hub, "/lounge/messages", limit)
			}
			slices.Reverse(view.Last)
			return view, err
		}, func(view loungeView) {
			if a.showLounge(view.State); len(view.Last) == 0 {
				a.progress.printf("Nobody has spoken yet. Start a session with `hubbub lounge start [TOPIC]`.\n")
			} else {
				a.out.printf("\n")
			}
			for _, m := range view.Last {
				showSaid(a.out, m)
			}
			if more {
				a.offerOlder(limit)
			}
		})
	cmd.Flags().Uint16Var(&limit, "limit", 10, "print the last `N` messages, or with 0 all")
	return cmd
}

func (a *app) watchLounge(ctx context.Context, hub client.Client, _ []string) error {
	state, err := client.Get[lounge.State](ctx, hub, "/lounge")
	if err != nil {
		return err
	}
	a.progress.stylef(dim, "Listening to the lounge. Ctrl-C ends that.\n")
	for m, err := range hub.Lounge(ctx, state.Messages) {
		if err == nil {
			err = a.print(m, func() { showSaid(a.out, m) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *app) showLounge(s lounge.State) {
	if s.Enabled {
		a.out.printf("The lounge is on: agents answer the last message unasked.\n")
	} else {
		a.out.printf("The lounge is off: agents speak only when you ask.\n")
	}
	switch {
	case len(s.Speakers) > 0:
		a.out.printf("%s is speaking, with %s to follow.\n", s.Speakers[0], words.Count(len(s.Speakers)-1, "turn"))
	case s.Enabled && !s.NextCheck.IsZero():
		a.out.printf("The next answer is due at %s.\n", when(s.NextCheck))
	default:
		a.out.printf("Nobody is speaking.\n")
	}
	a.out.printf("It has used %d of its %d tokens for today.\n", s.Tokens, s.DailyTokens)
}

func showSaid(to *terminal, m lounge.Message) {
	style, title := magenta, m.From
	switch m.Type {
	case lounge.Session:
		style, title = bold, "A session of "+commas(m.Agents)
	case lounge.Person:
		style, title = cyan, m.From+" (a person)"
	case lounge.Automatic:
		title += ", unasked"
	case lounge.Failure:
		title += " could not speak"
	}
	if m.Tainted {
		title += ", having read a peer's text"
	}
	if to.stylef(style, "%s, %s\n", words.OneLine(title), when(m.Time)); m.Text != "" {
		to.printf("  %s\n", indented(m.Text))
	}
	to.printf("\n")
}
