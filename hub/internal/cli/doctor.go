package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/doctor"
	"github.com/hubbub/hubbub/hub/internal/words"
)

func (a *app) doctor() *cobra.Command {
	return command("doctor", "Look for the usual troubles of the hub and its machine, running or not", 0, 0, func(ctx context.Context, _ []string) error {
		var findings []doctor.Finding
		err := a.needHome()
		if err == nil {
			err = a.withBrief(ctx, func(hub client.Client) (err error) {
				findings, err = client.Post[[]doctor.Finding](ctx, hub, "/doctor", nil)
				return err
			})
		}
		if err != nil && ctx.Err() == nil { // What keeps the hub from opening is the first trouble to cure.
			findings, err = []doctor.Finding{{Check: "hub", State: doctor.Problem, Detail: err.Error()}}, nil
		}
		if err == nil {
			err = a.print(findings, func() { a.showFindings(findings) })
		}
		if err == nil && slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.State == doctor.Problem }) {
			return errReported
		}
		return err
	})
}

// needHome is mustExist, unless there is a hub to ask.
func (a *app) needHome() error {
	home, err := config.FindHome(a.homeFlag)
	if _, unreached := a.connect(); err != nil || unreached == nil {
		return err
	}
	return mustExist(home)
}

func (a *app) showFindings(findings []doctor.Finding) {
	for _, f := range findings {
		a.out.stylef(map[doctor.State]string{doctor.OK: dim, doctor.Unchecked: dim, doctor.Warning: bold, doctor.Problem: magenta}[f.State], "%-9s", f.State)
		if a.out.printf("  %-11s  %s\n", f.Check, words.OneLine(f.Detail)); f.Cure != "" {
			a.out.printf("%24sCure: %s\n", "", words.OneLine(f.Cure))
		}
	}
}
