package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/backup"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/words"
)

func (a *app) restore() *cobra.Command {
	var yes bool
	cmd := command("restore FILE", "Make a new home of a backup, or with - of stdin, once you accept what it brings back", 1, 1, func(ctx context.Context, args []string) error {
		home, err := a.ownHome()
		if err != nil {
			return err
		}
		report, err := a.restoreInto(ctx, home, args[0], yes)
		if err != nil {
			return fmt.Errorf("%s was not restored: %w", args[0], err)
		}
		return a.print(struct {
			Home config.Home `json:"home"`
			backup.Report
		}{home, report}, func() {
			a.out.printf("Restored %s into %s. Stop the hub that it came from, if that still runs, and start this one with `hubbub serve`.\n", report.Hub, home)
		})
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "accept the tokens, peers and grants that it brings back")
	return cmd
}

func (a *app) restoreInto(ctx context.Context, home config.Home, name string, yes bool) (_ backup.Report, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err != nil {
			return backup.Report{}, err
		}
		defer file.Close()
	}
	m := a.meter(ctx, "Restoring")
	defer m.clear()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		m.total = info.Size()
	}
	return backup.Restore(home, io.TeeReader(file, m), func(report backup.Report) error {
		m.end()
		switch a.showRestore(report); {
		case yes:
			return ctx.Err()
		case !interactive():
			return refusal.Forbidden.Errorf("there is no terminal to ask on; to accept all that, run this again with --yes")
		case !a.answers(ctx, false, "Restore it?"):
			return refusal.Forbidden.Errorf("you declined")
		}
		return nil
	})
}

func (a *app) showRestore(r backup.Report) {
	tokens, peers, grants, reminders := []string{"the admin token"}, []string{}, []string{}, []string{}
	for _, t := range r.Tokens {
		tokens = append(tokens, t.Name+": "+reachOf(t))
	}
	for _, p := range r.Peers {
		peers = append(peers, p.Name+" ("+p.ID+")")
	}
	for _, g := range r.Grants {
		grants = append(grants, "the plugin "+g.Plugin+" may "+cmp.Or(strings.Join(g.May, "; "), "run, with no grant"))
	}
	for _, s := range r.Standings {
		grants = append(grants, "the agent "+s.Agent+" may use "+s.Tool+" without asking")
	}
	for _, missed := range r.Reminders {
		reminders = append(reminders, fmt.Sprintf("%s, %s: %.200s", when(missed.Due), missed.Agent, missed.Text))
	}
	out := a.progress
	out.printf("This is the backup of %s from %s. What you have revoked since then comes back with it.\n", words.OneLine(r.Hub), when(r.Taken))
	out.list("Tokens", tokens, "")
	out.list("Peers", peers, "It has no peers.")
	out.list("Grants", grants, "It has no grants.")
	out.list("Reminders that have fallen due since, and will not ring", reminders, "")
	out.list("Warnings from when it was taken", r.Warnings, "")
	if r.Runs+r.Executions > 0 {
		out.printf("It cancels %s and %s.\n", words.Count(r.Runs, "unfinished run"), words.Count(r.Executions, "unfinished execution"))
	}
	if r.Conversations+r.Shares > 0 {
		out.printf("It has %s and %s. One that has moved on since will end, and your inbox will say so.\n",
			words.Count(r.Conversations, "open conversation"), words.Count(r.Shares, "share"))
	}
	out.printf("Triggers start from now, and browsers must sign in again.\n")
}

func reachOf(t auth.Token) string {
	reach := []string{t.Scope}
	for kind, names := range map[string][]string{"space": {t.Space}, "projects": t.Projects, "agent": {t.Agent}, "tools": t.Tools, "workflows": t.Workflows, "a2a": t.A2A} {
		if listed := commas(names); listed != "" {
			reach = append(reach, kind+" "+listed)
		}
	}
	if t.Metrics {
		reach = append(reach, "metrics")
	}
	slices.Sort(reach[1:])
	return strings.Join(reach, "; ")
}
