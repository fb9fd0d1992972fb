package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
)

func (a *app) audit() *cobra.Command {
	var limit uint16
	cmd := local(a, "audit", "List who has approved, granted, paired and changed what, newest first", 0, 0, func(ctx context.Context, hub client.Client, _ []string) ([]auth.Act, error) {
		return client.List[auth.Act](ctx, hub, "/audit", int(limit))
	}, func(acts []auth.Act) {
		table(a, acts, "Nothing has been approved, granted or paired yet.", "TIME BY ACTION SUBJECT", func(act auth.Act) []string {
			return []string{act.Time.Local().Format(time.DateTime), act.By, act.Action, act.Subject}
		})
	})
	cmd.Flags().Uint16Var(&limit, "limit", 0, "list only the newest `N`")
	return cmd
}
