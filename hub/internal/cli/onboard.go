package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/workspace"
	"github.com/hubbub/hubbub/hub/internal/document/onboarding"
)

// onboarded is the result of onboard.
type onboarded struct {
	workspace.Credentials
	Script  string   `json:"script"`
	Written []string `json:"written"`
	Notes   []string `json:"notes"`
}

func (a *app) onboard() *cobra.Command {
	var dir string
	var asked workspace.Choices
	cmd := command("onboard "+strings.Join(onboarding.Clients, "|"), "Join this repository and its coding agent to the hub", 1, 1,
		func(ctx context.Context, args []string) error {
			name, err := onboarding.Client(args[0])
			if err != nil {
				return err
			}
			folder, err := workspace.Open(dir)
			if err != nil {
				return err
			}
			hub, err := a.connect()
			if err != nil {
				return err
			}
			result, err := (&joining{hub: hub, folder: folder}).run(ctx, name, choose(asked, folder, name))
			if err != nil {
				return err
			}
			return a.print(result, func() { a.showOnboarded(result) })
		})
	cmd.Long = cmd.Short + ".\n\nRun it again at any time: it mends what has drifted, and keeps the last choices."
	flags := cmd.Flags()
	flags.StringVar(&asked.Space, "space", "", "the space's `name` or id (default the hub's only space, or a new one named default)")
	flags.StringVar(&asked.Project, "project", "", "the project's `name` (default the one that a committed push script names, else the folder's)")
	flags.StringVar(&asked.Type, "type", "", "a new project's `type`, such as development, testing or ops (default development)")
	flags.StringSliceVar(&asked.Subscribe, "subscribe", nil, "the document `types` to be told of, or none (default api,schema,requirement)")
	flags.StringVar(&asked.Agent, "agent", "", "the public agent, by `name`, as which it may speak in conversations, or none")
	flags.StringSliceVar(&asked.Tools, "tool", nil, "a plugin tool, by `name`, that it may call, or none (repeatable)")
	flags.StringVar(&dir, "dir", "", "the project's `folder`, where a repository holds several (default the repository's top)")
	return cmd
}

// choose takes each choice from the flags, else from the last onboarding, else from the defaults.
// The project's default takes the hub to settle.
func choose(asked workspace.Choices, folder *workspace.Workspace, client string) workspace.Choices {
	last := folder.Saved
	chosen := workspace.Choices{
		Space:     cmp.Or(asked.Space, last.Space),
		Project:   cmp.Or(asked.Project, last.Project),
		Type:      cmp.Or(asked.Type, last.Type),
		Subscribe: firstGiven(asked.Subscribe, last.Subscribe, []string{"api", "schema", "requirement"}),
		Agent:     cmp.Or(asked.Agent, last.Agent),
		Tools:     firstGiven(asked.Tools, last.Tools),
		Clients:   firstGiven(append(last.Clients, client)),
	}
	if chosen.Agent == "none" {
		chosen.Agent = ""
	}
	return chosen
}

// firstGiven gives the first list that is not nil, as a sorted set.
func firstGiven(lists ...[]string) []string {
	set := []string{}
	if at := slices.IndexFunc(lists, func(list []string) bool { return list != nil }); at >= 0 {
		for _, word := range lists[at] {
			if word = strings.TrimSpace(word); word != "" && word != "none" {
				set = append(set, word)
			}
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

func (a *app) showOnboarded(result onboarded) {
	a.out.printf("%s is the %s project %s in the space %s, at %s.\n", result.Folder, result.Type, result.Project, result.Space, result.URL)
	a.out.printf("It subscribes to %s, and its token is named %s.\n", cmp.Or(commas(result.Subscribe), "nothing"), result.TokenName)
	a.out.list("Wrote", result.Written, "Every file was up to date.")
	for _, note := range result.Notes {
		a.progress.printf("%s\n", note)
	}
	a.progress.printf("Start a new session of the agent. Push a document with `python %s TYPE FILE`.\n", result.Script)
}
