package cli

import (
	"bytes"
	"context"
	"os"
	"path"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/starters"
)

// setUp is the result of init.
type setUp struct {
	Home    config.Home `json:"home"`
	Written []string    `json:"written"`
	Kept    []string    `json:"kept"`
	Granted []string    `json:"granted"`
	// ModelKey names the variable for which a model was written.
	ModelKey string `json:"model_key,omitempty"`
}

func (a *app) initHome() *cobra.Command {
	var yes bool
	cmd := command("init [basic|negotiation|procurement|workflows|web3]", "Write a starter's files into the home, keeping any that are there", 0, 1,
		func(ctx context.Context, args []string) error {
			starter, err := starters.Find(append(args, starters.Basic.Name)[0])
			if err != nil {
				return err
			}
			home, err := config.FindHome(a.homeFlag)
			if err == nil {
				err = home.Make()
			}
			if err != nil {
				return err
			}
			written, kept, err := starter.Write(string(home))
			result := setUp{Home: home, Written: append([]string{}, written...), Kept: append([]string{}, kept...), Granted: []string{}}
			a.homeFlag, a.here = string(home), true // The grants are this home's, whatever $HUBBUB_URL says.
			for _, need := range starter.Needs {
				if err == nil && (yes || !interactive() || a.allows(ctx, need, home)) { // A script, which has named the starter, is not asked.
					err = a.grant(ctx, need, home)
					result.Granted = append(result.Granted, need.Plugin)
				}
			}
			if err != nil {
				return err
			}
			result.ModelKey = a.addModel(ctx, home)
			return a.print(result, func() { a.showSetUp(starter, result) })
		})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "make the starter's grants without asking")
	return cmd
}

func (a *app) showSetUp(starter starters.Starter, result setUp) {
	a.out.printf("The home is %s\n", result.Home)
	for _, name := range result.Written {
		a.out.printf("  wrote %s\n", name)
	}
	for _, name := range result.Kept {
		note := ""
		if differs(starter, result.Home, name) {
			note = " and is not this starter's: to have that, move yours away and run this again"
		}
		a.out.printf("  kept %s, which was already there%s\n", name, note)
	}
	if result.ModelKey != "" {
		a.out.printf("  added a default model to %s, which takes its key from $%s\n", config.SettingsFile, result.ModelKey)
	}
	if starter.Name != starters.Negotiation.Name && lacksModel(result.Home) {
		a.progress.printf("Its agents need a model: `hubbub model set default --url URL --model NAME`. Those of `hubbub init negotiation` need none.\n")
	}
	if result.Home.URL() == "" {
		a.progress.printf("Start its hub with `hubbub serve`.\n")
	}
}

// differs reports whether the home has another agent or workflow under a name that the starter relies on.
func differs(starter starters.Starter, home config.Home, name string) bool {
	wanted, err := starter.ReadFile(name)
	kept, _ := os.ReadFile(home.Path(name)) // One that cannot be read differs too.
	return err == nil && path.Ext(name) == ".yaml" && !bytes.Equal(kept, wanted)
}

func (a *app) allows(ctx context.Context, need starters.Need, home config.Home) bool {
	a.progress.list("The "+need.Plugin+" plugin asks to", need.Asks().Words(), "")
	return a.answers(ctx, true, "Let the %s plugin %s?", need.Plugin, need.Words(home.Path(config.FilesDir)))
}

// grant says at once all that it has allowed, since nobody may have been asked.
func (a *app) grant(ctx context.Context, need starters.Need, home config.Home) error {
	return a.withBrief(ctx, func(hub client.Client) error {
		_, err := client.Post[plugin.Plugin](ctx, hub, client.Path("plugins", need.Plugin, "grant"), need.Grant(config.FilesDir))
		if err == nil {
			a.progress.list("The "+need.Plugin+" plugin may now", need.Grant(home.Path(config.FilesDir)).Words(), "")
		}
		return err
	})
}
