package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
)

func (a *app) check() *cobra.Command {
	return command("check", "Find the faults in the home's files, with or without a running hub", 0, 0, func(ctx context.Context, _ []string) error {
		home, err := config.FindHome(a.homeFlag)
		if err != nil {
			return err
		}
		if err := mustExist(home); err != nil {
			return err
		}
		catalog, err := a.catalog(ctx, home)
		if err != nil {
			return err
		}
		files := config.Load(home, plan.Checks(catalog))
		faults := files.Faults()
		for _, p := range catalog {
			if p.Problem != "" {
				faults = append(faults, "plugin "+p.Name+": "+p.Problem)
			}
		}
		err = a.print(map[string][]string{"problems": faults}, func() {
			for _, fault := range faults {
				a.out.printf("%s\n", fault)
			}
			if len(faults) == 0 {
				agents := words.Count(len(files.Agents), "agent")
				if len(files.Workflows) > 0 {
					a.out.printf("No problems in the settings, the %s or the %s.\n", agents, words.Count(len(files.Workflows), "workflow"))
				} else {
					a.out.printf("No problems in the settings or the %s.\n", agents)
				}
			}
		})
		if err == nil && len(faults) > 0 {
			err = errReported
		}
		return err
	})
}

// catalog opens the store only for a home that has plugins of its own.
func (a *app) catalog(ctx context.Context, home config.Home) (catalog plugin.Catalog, err error) {
	if installed, _ := os.ReadDir(home.Path(config.PluginsDir)); len(installed) == 0 {
		return plugin.Bundled()
	}
	a.homeFlag, a.here = string(home), true
	err = a.withBrief(ctx, func(hub client.Client) (err error) {
		catalog, err = client.Get[plugin.Catalog](ctx, hub, "/plugins")
		return err
	})
	return catalog, err
}

// mustExist keeps a command that only looks from making a home where a path was mistyped.
func mustExist(home config.Home) error {
	if _, err := os.Stat(string(home)); err != nil {
		return refusal.NotFound.Errorf("there is no home at %s; make one with `hubbub init`", home)
	}
	return nil
}
