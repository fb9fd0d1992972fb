package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub"
	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
)

func (a *app) serve() *cobra.Command {
	var level slog.Level
	cmd := command("serve", "Run the hub until interrupted", 0, 0, func(ctx context.Context, _ []string) error {
		var logs slog.Handler = slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})
		if a.json {
			logs = slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level})
		}
		home, err := a.ownHome()
		if err != nil {
			return err
		}
		running, err := hub.Open(hub.Config{Home: string(home), Log: slog.New(logs)})
		if err != nil {
			return err
		}
		if err = a.announce(ctx, client.Client{URL: running.URL(), Token: running.Token()}); err == nil {
			<-ctx.Done()
		}
		return errors.Join(err, running.Close())
	})
	cmd.Flags().TextVar(&level, "log-level", slog.LevelInfo, "the least `level` that is logged: debug, info, warn or error")
	return cmd
}

func (a *app) announce(ctx context.Context, hub client.Client) error {
	status, err := client.Get[api.Status](ctx, hub, "/status")
	if err != nil {
		return err
	}
	var link api.Link
	// What is not a terminal may be a log that others read, and a container's engine logs even a terminal.
	if a.out.screen && os.Getenv("container") == "" {
		if link, err = signInLink(ctx, hub, nil); err != nil {
			return err
		}
	}
	return a.print(struct {
		api.Status
		URL    string `json:"url"`
		SignIn string `json:"sign_in,omitempty"`
	}{status, hub.URL, link.URL}, func() {
		a.out.printf("%s is up: console and API at %s, peers on UDP %s, discovery %s.\n", status.Name, hub.URL, status.QUIC, status.Discovery)
		if link.URL != "" {
			a.out.printf("Sign in at %s\n", link.URL)
		}
		a.progress.printf("`hubbub open` makes a new sign-in link. Each works once, for 15 minutes.\n")
	})
}
