package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/auth"
)

func (a *app) audit() *cobra.Command {
	return listing(a, a.withBrief, "audit", "List who has approved, granted, paired and changed what, newest first", "/audit", func(acts []auth.Act) {
		table(a, acts, "Nothing has been approved, granted or paired yet.", "TIME BY ACTION SUBJECT", func(act auth.Act) []string {
			return []string{act.Time.Local().Format(time.DateTime), act.By, act.Action, act.Subject}
		})
	})
}
