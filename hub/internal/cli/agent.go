package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/setup"
	"github.com/hubbub/hubbub/hub/internal/starters"
)

func (a *app) agent() *cobra.Command {
	return group("agent", "See the local agents, and make new ones",
		a.agentNew(),
		local(a, "templates", "List the templates that a new agent can be copied from", 0, 0, get[[]starters.Template]("/agent-templates"), a.showTemplates),
		local(a, "list", "List the agents that have loaded", 0, 0, get[[]agent.Agent]("/agents"), a.showAgents))
}

func (a *app) agentNew() *cobra.Command {
	var edit setup.AgentEdit
	cmd := local(a, "new NAME", "Make an agent from a template or another agent's file, with empty memory", 1, 1,
		func(ctx context.Context, hub client.Client, args []string) (setup.AgentFile, error) {
			edit.From = cmp.Or(edit.From, starters.DefaultTemplate)
			return client.Post[setup.AgentFile](ctx, hub, client.Path("agents", args[0]), edit)
		}, a.showNewAgent)
	cmd.Flags().StringVar(&edit.From, "from", starters.DefaultTemplate, "the `template`, or the local agent, to copy")
	return cmd
}

func (a *app) showNewAgent(made setup.AgentFile) {
	path, next := made.File.Name, "talk to it with `hubbub chat "+made.Name+"`"
	running, err := a.connect()
	if home, _ := config.FindHome(a.homeFlag); err != nil || running.URL == home.URL() { // Otherwise the file is on another machine.
		path = home.Path(path)
	}
	if err != nil {
		next = "start the hub with `hubbub serve` and " + next
	}
	a.out.printf("Made the agent %s, in %s\n", made.Name, path)
	var written config.Agent
	if _, err := config.Decode(path, []byte(made.Text), &written); err == nil && written.Public != nil {
		a.progress.printf("It is public: your peers can see it, and each of their invitations waits for your answer.\n")
	}
	a.progress.printf("Edit that file to say what it does, then %s.\n", next)
}

func (a *app) showTemplates(templates []starters.Template) {
	table(a, templates, "", "NAME DESCRIPTION", func(t starters.Template) []string { return []string{t.Name, t.Description} })
	a.progress.stylef(dim, "Copy one with `hubbub agent new NAME --from TEMPLATE`.\n")
}

func (a *app) showAgents(agents []agent.Agent) {
	table(a, agents, "No agents yet. Write some with `hubbub init`, or one with `hubbub agent new NAME`.", "NAME BACKED-BY PEERS DELEGATES DESCRIPTION", func(one agent.Agent) []string {
		backing, reach := "model "+one.Model, "private"
		if one.Plugin != "" {
			backing = "plugin " + one.Plugin
		} else if one.Outside != "" {
			backing = one.Outside
		}
		if one.Public {
			reach = "public"
		}
		return []string{one.Name, backing, reach, commas(one.Delegates), one.Description}
	})
}
