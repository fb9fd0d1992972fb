// Package cli is the hubbub command. It is a client of the API: of the running
// hub, or of one that it opens for a moment.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// app is one run of the command.
type app struct {
	homeFlag string
	json     bool
	// here says that the command is about the home's own files, whatever it has logged in to and whatever token it is given.
	here bool
	// Results go to out, and progress to progress.
	out, progress *terminal
}

// errReported is a failure that the command's result already explains.
var errReported = errors.New("reported")

// Main runs the command, and gives its exit code.
func Main(args []string) int {
	ctx, stop := untilSignalled()
	defer stop()

	a := &app{out: newTerminal(os.Stdout), progress: newTerminal(os.Stderr)}
	root := group("hubbub", "Let your agents work with your colleagues' agents, under your control",
		a.demo(), a.initHome(), a.serve(), a.open(), a.login(), a.logout(), a.status(), a.check(), a.doctor(), a.backup(), a.restore(), a.model(),
		a.chat(), a.thread(), a.peer(), a.conversation(), a.approval(), a.agent(), a.run(), a.tool(), a.plugin(), a.secret(), a.token(), a.audit(),
		a.memory(), a.lounge(), a.workflow(), a.space(), a.doc(), a.onboard(), a.schema())
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().StringVar(&a.homeFlag, "home", "", "the hub's `folder` (default $HUBBUB_HOME, else hubbub in your config directory)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print results as JSON")
	a.offerVersion(root)
	a.offerCompletions(root)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return 130
	case errors.Is(err, errReported):
	case a.json:
		_ = a.progress.json(api.ErrorOf(err))
	default:
		a.progress.printf("hubbub: %v%s\n", err, a.tokenHint(err))
	}
	return 1
}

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

// remote makes a command that asks the hub for one result, and prints it by show or as JSON.
func remote[T any](a *app, use, summary string, arguments int, ask func(context.Context, client.Client, []string) (T, error), show func(T)) *cobra.Command {
	return command(use, summary, arguments, arguments, func(ctx context.Context, args []string) error {
		hub, err := a.connect()
		if err != nil {
			return err
		}
		result, err := ask(ctx, hub, args)
		if err != nil {
			return err
		}
		return a.print(result, func() { show(result) })
	})
}

// get is a remote command's ask, for what is at a path followed by the arguments.
func get[T any](root string) func(context.Context, client.Client, []string) (T, error) {
	return func(ctx context.Context, hub client.Client, args []string) (T, error) {
		return client.Get[T](ctx, hub, root+client.Path(args...))
	}
}

// listing makes the list command of a paged list.
func listing[T any](a *app, summary, path string, show func([]T)) *cobra.Command {
	var limit uint16
	cmd := remote(a, "list", summary, 0, func(ctx context.Context, hub client.Client, _ []string) ([]T, error) {
		return client.List[T](ctx, hub, path, int(limit))
	}, show)
	cmd.Flags().Uint16Var(&limit, "limit", 0, "list only the newest `N`")
	return cmd
}

func (a *app) print(result any, show func()) error {
	if a.json {
		return a.out.json(result)
	}
	show()
	return a.out.err
}
