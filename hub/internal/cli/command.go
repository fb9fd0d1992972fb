package cli

import (
	"context"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// group makes a command that only holds others, and fails for a word that names none of them.
func group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: summary, Args: cobra.ArbitraryArgs}
	cmd.FParseErrWhitelist.UnknownFlags = true // They belong to the command that was meant.
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		return fmt.Errorf("%s has no command %q%s", cmd.CommandPath(), args[0], refusal.Hint(args[0], func(yield func(string) bool) {
			for _, known := range commands {
				if !yield(known.Name()) {
					return
				}
			}
		}))
	}
	cmd.AddCommand(commands...)
	return cmd
}

// command makes a command that takes from least to most arguments.
func command(use, summary string, least, most int, run func(context.Context, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: summary, RunE: func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return run(cmd.Context(), args)
	}}
}

// command makes a command that works with a hub.
func (with reach) command(use, summary string, least, most int, run func(context.Context, client.Client, []string) error) *cobra.Command {
	return command(use, summary, least, most, func(ctx context.Context, args []string) error {
		return with(ctx, func(hub client.Client) error { return run(ctx, hub, args) })
	})
}

// connected makes a command that works with the running hub.
func (a *app) connected(use, summary string, least, most int, run func(context.Context, client.Client, []string) error) *cobra.Command {
	return reach(a.withRunning).command(use, summary, least, most, run)
}

// request asks a hub for a command's one result.
type request[T any] = func(ctx context.Context, hub client.Client, args []string) (T, error)

// reaching makes a command that asks a hub for one result, and prints it by show or as JSON.
func reaching[T any](a *app, with reach, use, summary string, least, most int, ask request[T], show func(T)) *cobra.Command {
	return with.command(use, summary, least, most, func(ctx context.Context, hub client.Client, args []string) error {
		result, err := ask(ctx, hub, args)
		if err != nil {
			return err
		}
		return a.print(result, func() { show(result) })
	})
}

// remote is reaching for what only a running hub can do.
func remote[T any](a *app, use, summary string, arguments int, ask request[T], show func(T)) *cobra.Command {
	return reaching(a, a.withRunning, use, summary, arguments, arguments, ask, show)
}

// local is reaching for what also works while no hub is running.
func local[T any](a *app, use, summary string, least, most int, ask request[T], show func(T)) *cobra.Command {
	return reaching(a, a.withBrief, use, summary, least, most, ask, show)
}

// recalling is local for what agents remember.
func recalling[T any](a *app, use, summary string, least, most int, ask request[T], show func(T)) *cobra.Command {
	return reaching(a, a.withMemories, use, summary, least, most, ask, show)
}

// get reads what is at a path followed by the arguments.
func get[T any](root string) request[T] { return call[T](http.MethodGet, root) }

// remove deletes it.
func remove[T any](root string) request[T] { return call[T](http.MethodDelete, root) }

func call[T any](method, root string) request[T] {
	return func(ctx context.Context, hub client.Client, args []string) (T, error) {
		return client.Call[T](ctx, hub, method, root+client.Path(args...), nil)
	}
}

func withText(cmd *cobra.Command, value *string, flag, usage string) *cobra.Command {
	cmd.Flags().StringVar(value, flag, "", usage)
	return cmd
}
