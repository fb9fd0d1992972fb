package cli

import (
	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/auth"
)

func (a *app) audit() *cobra.Command {
	cmd := listing(a, "List who has approved, granted, paired and changed what, newest first", "/audit", func(acts []auth.Act) {
		table(a, acts, "Nothing has been approved, granted or paired yet.", "TIME BY ACTION SUBJECT", func(act auth.Act) []string {
			return []string{act.Time.Local().Format("2006-01-02 15:04:05"), act.By, act.Action, act.Subject}
		})
	})
	cmd.Use = "audit"
	return cmd
}
