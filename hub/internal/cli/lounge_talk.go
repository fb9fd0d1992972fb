package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/lounge"
	"github.com/hubbub/hubbub/hub/internal/words"
)

func (a *app) loungeStart() *cobra.Command {
	var opening lounge.Opening
	cmd := a.connected("start [TOPIC]", "Have the main agent and another take four turns, and print them", 0, 1, func(ctx context.Context, hub client.Client, args []string) error {
		opening.Topic = append(args, "")[0]
		opened, err := client.Post[lounge.Message](ctx, hub, "/lounge/sessions", opening)
		if err != nil {
			return err
		} else if !a.json {
			showSaid(a.progress, opened)
		}
		turns, err := a.hearTurns(ctx, hub, opened.Seq, lounge.SessionTurns)
		if err == nil && len(turns) < lounge.SessionTurns {
			err = fmt.Errorf("the session was stopped after %s", words.Count(len(turns), "turn"))
		}
		return cmp.Or(err, a.print(turns, func() {})) // With --json, the turns that were taken are printed either way.
	})
	cmd.Flags().StringVar(&opening.With, "with", "", "the other `agent` (default any)")
	return cmd
}

// exchange is the result of say.
type exchange struct {
	lounge.Message
	Answer *lounge.Message `json:"answer,omitempty"`
}

func (a *app) sayInLounge(ctx context.Context, hub client.Client, args []string) (err error) {
	if args[0] == "-" {
		if args[0], err = readText("-", lounge.MaxText); err != nil {
			return err
		}
	}
	said, err := client.Post[lounge.Message](ctx, hub, "/lounge/messages", lounge.Words{Text: args[0]})
	if err != nil {
		return err
	} else if len(said.Agents) == 0 {
		return a.print(said, func() {
			showSaid(a.out, said)
			a.progress.stylef(dim, "To have an agent answer at once, start with @AGENT.\n")
		})
	}
	// Turns that were already due come first, and one of those may be the same agent's.
	turns, err := a.hearTurns(ctx, hub, said.Seq, math.MaxInt)
	if err != nil {
		return err
	}
	for _, turn := range slices.Backward(turns) {
		if turn.From == said.Agents[0] {
			return a.print(exchange{said, &turn}, func() {})
		}
	}
	return fmt.Errorf("the talk ended before %s answered", said.Agents[0])
}

// hearTurns shows what follows a message, until it has enough turns, one fails, or nobody is left to speak.
func (a *app) hearTurns(ctx context.Context, hub client.Client, after uint64, enough int) ([]lounge.Message, error) {
	turns := []lounge.Message{}
	for len(turns) < enough {
		m, more, err := nextInLounge(ctx, hub, after)
		switch {
		case ctx.Err() != nil:
			a.progress.printf("\nThe agents go on; see `hubbub lounge show`, or `stop`.\n")
			return turns, ctx.Err()
		case err != nil || !more || m.Type == lounge.Session:
			return turns, err
		case m.Type == lounge.Failure:
			return turns, fmt.Errorf("%s could not speak: %s", m.From, indented(m.Text))
		case m.Type == lounge.Turn:
			turns = append(turns, m)
		}
		if after = m.Seq; !a.json {
			showSaid(a.out, m)
		}
	}
	return turns, nil
}

// nextInLounge waits for the message after one, for as long as someone is to speak.
func nextInLounge(ctx context.Context, hub client.Client, after uint64) (m lounge.Message, more bool, err error) {
	for {
		state, err := client.Get[lounge.State](ctx, hub, "/lounge")
		if err != nil || len(state.Speakers) == 0 && state.Messages <= after {
			return m, false, err
		}
		// A stop leaves no message, so the wait is short unless there is one to fetch.
		patience := time.Second
		if state.Messages > after {
			patience = returnTime
		}
		wait, cancel := context.WithTimeout(ctx, patience)
		for m, err = range hub.Lounge(wait, after) {
			break
		}
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			return m, true, err
		}
	}
}
