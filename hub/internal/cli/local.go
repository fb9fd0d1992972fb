package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/hubbub/hubbub/hub"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// reach gives use a hub, for as long as that takes.
type reach func(ctx context.Context, use func(client.Client) error) error

// withRunning gives use the running hub.
func (a *app) withRunning(_ context.Context, use func(client.Client) error) error {
	running, err := a.connect()
	if err != nil {
		return err
	}
	return use(running)
}

// withBrief gives use the running hub or, if there is none, a brief one.
func (a *app) withBrief(ctx context.Context, use func(client.Client) error) error {
	return a.withHub(ctx, hub.Config{Brief: true}, use)
}

func (a *app) withMemories(ctx context.Context, use func(client.Client) error) error {
	return a.withHub(ctx, hub.Config{Brief: true, WithMemories: true}, use)
}

func (a *app) withHub(ctx context.Context, brief hub.Config, use func(client.Client) error) error {
	brief.Home, brief.Log = a.homeFlag, slog.New(pluginLines{a.progress})
	return a.runningOr(ctx, use, func() (begun bool, err error) {
		opened, err := hub.Open(brief)
		if err != nil {
			return false, err
		}
		return true, errors.Join(use(client.Client{URL: opened.URL(), Token: cmp.Or(a.givenToken(), opened.Token())}), opened.Close())
	})
}

// runningOr gives use the running hub or, if there is none, calls stopped, which claims the home.
func (a *app) runningOr(ctx context.Context, use func(client.Client) error, stopped func() (begun bool, err error)) error {
	for patience := time.Now().Add(time.Minute); ctx.Err() == nil; {
		if running, err := a.connect(); refusal.CodeOf(err) != refusal.Unreachable {
			if err != nil {
				return err
			}
			return use(running)
		}
		if begun, err := stopped(); begun || refusal.CodeOf(err) != refusal.Conflict || time.Now().After(patience) {
			return err
		} // Another command has the home, or a hub is starting. The claim has waited a moment.
	}
	return ctx.Err()
}

// pluginLines prints what plugins log, and the hub's errors. The command reports the rest itself.
type pluginLines struct{ to *terminal }

func (pluginLines) Enabled(_ context.Context, level slog.Level) bool {
	return level == slog.LevelInfo || level == slog.LevelError
}
func (p pluginLines) WithAttrs([]slog.Attr) slog.Handler { return p }
func (p pluginLines) WithGroup(string) slog.Handler      { return p }

func (p pluginLines) Handle(_ context.Context, record slog.Record) error {
	line := record.Message
	record.Attrs(func(attr slog.Attr) bool {
		line += ": " + attr.Value.String()
		return true
	})
	own := terminal{w: p.to.w, styled: p.to.styled} // Lines come from other goroutines.
	own.stylef(dim, "%s\n", indented(line))
	return own.err
}
