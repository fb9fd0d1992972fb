package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
)

// usualRows is how much of a list a person gets unasked.
const usualRows = 50

// listing makes the command of a paged list, whose newest come first.
func listing[T any](a *app, with reach, name, summary, path string, show func([]T)) *cobra.Command {
	return listingAt(a, with, name, summary, 0, func([]string) string { return path }, show)
}

// listingAt is listing for a path that takes some work.
func listingAt[T any](a *app, with reach, use, summary string, arguments int, path func(args []string) string, show func([]T)) (cmd *cobra.Command) {
	var limit uint16
	var more bool
	cmd = reaching(a, with, use, summary, arguments, arguments, func(ctx context.Context, hub client.Client, args []string) (items []T, err error) {
		if a.json && !cmd.Flags().Changed("limit") { // A script would not know that some are missing.
			limit = 0
		}
		items, more, err = newest[T](ctx, hub, path(args), limit)
		return items, err
	}, func(items []T) {
		if show(items); more {
			a.offerOlder(limit)
		}
	})
	cmd.Flags().Uint16Var(&limit, "limit", usualRows, "list only the newest `N`; 0 lists all, as --json does without this")
	return cmd
}

// newest reads the start of a paged list, or with a limit of 0 all of it, and reports whether it has left some.
func newest[T any](ctx context.Context, hub client.Client, path string, limit uint16) (items []T, more bool, err error) {
	if limit == 0 {
		items, err = client.List[T](ctx, hub, path, 0)
		return items, false, err
	}
	items, err = client.List[T](ctx, hub, path, int(limit)+1)
	return items[:min(len(items), int(limit))], len(items) > int(limit), err
}

func (a *app) offerOlder(shown uint16) {
	a.progress.stylef(dim, "There are more than the newest %d. Ask for them with --limit N, or for all with --limit 0.\n", shown)
}
