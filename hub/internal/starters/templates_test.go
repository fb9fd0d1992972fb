package starters_test

import (
	"os"
	"slices"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/starters"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
)

func TestEachTemplateLoadsAloneAndRemembersUnlessPublic(t *testing.T) {
	catalog, err := plugin.Bundled()
	if err != nil {
		t.Fatal(err)
	}
	for _, template := range starters.Templates() {
		home := config.Home(t.TempDir())
		if err := home.Make(); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(home.Path(config.AgentsDir, "new.yaml"), []byte(template.Text), 0o600); err != nil {
			t.Fatal(err)
		}
		files := config.Load(home, plan.Checks(catalog))
		if len(files.Agents) != 1 || template.Description == "" {
			t.Fatalf("%s has the description %q and the faults %q", template.Name, template.Description, files.Faults())
		}
		if agent := files.Agents[0]; slices.Contains(agent.Tools, "memory_*") != (agent.Public == nil) {
			t.Errorf("%s has the tools %q", template.Name, agent.Tools)
		}
	}
}
