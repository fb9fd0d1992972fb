package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/words"
)

func (a *app) plugin() *cobra.Command {
	return group("plugin", "Write, install and govern plugins", append(a.authoring(),
		a.pluginInstall(),
		local(a, "list", "List the plugins, their confinement and their grants", 0, 0, get[plugin.Catalog]("/plugins"), a.showPlugins),
		local(a, "show NAME", "Show what a plugin supplies and may do, and its settings", 1, 1, get[plugin.Plugin]("/plugins"), a.showPlugin),
		a.changeGrant("grant", "Let a plugin do more"),
		a.changeGrant("revoke", "Take something from a plugin's grant"),
		a.pluginSet(),
		a.pluginLog(),
		a.pluginEvents(),
		local(a, "remove NAME", "Remove a plugin, with its grant, its settings and its key-value data", 1, 1, remove[plugin.Plugin]("/plugins"),
			func(removed plugin.Plugin) { a.out.printf("Removed %s %s.\n", removed.Name, removed.Version) }))...)
}

func (a *app) showPlugins(plugins plugin.Catalog) {
	table(a, plugins, "No plugins.", "NAME VERSION RUNTIME CONFINEMENT SUPPLIES GRANTED", func(p plugin.Plugin) []string {
		var parts, granted []string
		for _, part := range p.Parts {
			parts = append(parts, part.Name)
		}
		g := p.Grant
		for capability, has := range map[string]bool{
			"files": len(g.Files)+len(g.Write) > 0, "http": len(g.HTTP) > 0, "kv": g.KV > 0, "secrets": len(g.Secrets) > 0,
			"model": len(g.Model) > 0, "events": len(g.Events) > 0, "unconfined": g.Unconfined,
		} {
			if has {
				granted = append(granted, capability)
			}
		}
		slices.Sort(granted)
		return []string{p.Name, p.Version, p.Runtime, p.Confinement, commas(parts), commas(granted)}
	})
	for _, p := range plugins {
		if p.Problem != "" {
			a.out.printf("%s cannot run: %s\n", p.Name, words.OneLine(p.Problem))
		}
	}
}

func (a *app) showPlugin(p plugin.Plugin) {
	a.introduce(a.out, p)
	a.out.list("It may", p.Grant.Words(), "It is granted nothing.")
	var settings []string
	for _, key := range slices.Sorted(maps.Keys(p.Settings)) {
		line := key + " is not set"
		if value, isSet := p.Values[key]; isSet {
			line = fmt.Sprintf("%s = %s", key, value)
		} else if value, hasDefault := p.Settings[key]["default"]; hasDefault {
			text, _ := json.Marshal(value)
			line = fmt.Sprintf("%s = %s, by default", key, text)
		}
		if description, ok := p.Settings[key]["description"].(string); ok {
			line += " (" + description + ")"
		}
		settings = append(settings, line)
	}
	if a.out.list("Its settings", settings, ""); p.Problem != "" {
		a.out.printf("It cannot run: %s\n", words.OneLine(p.Problem))
	}
}

// introduce keeps an author's words to one short line, so that they cannot pass for the hub's.
func (a *app) introduce(to *terminal, p plugin.Plugin) {
	to.stylef(bold, "%s %s", p.Name, p.Version)
	if to.printf(" (%s)", p.Runtime); p.Description != "" {
		to.printf(": %.200q", words.OneLine(p.Description))
	}
	to.printf("\n")
	var parts []string
	for _, part := range p.Parts {
		parts = append(parts, fmt.Sprintf("the %s %s", part.Kind, part.Name))
	}
	to.list("It supplies", parts, "")
}

func (a *app) pluginSet() *cobra.Command {
	var unset []string
	var asked string
	cmd := local(a, "set NAME KEY=VALUE...", "Change a plugin's settings", 1, 1000,
		func(ctx context.Context, hub client.Client, args []string) (plugin.Plugin, error) {
			values := map[string]any{}
			for _, key := range unset {
				values[key] = nil
			}
			for _, pair := range args[1:] {
				key, value, ok := strings.Cut(pair, "=")
				if !ok {
					return plugin.Plugin{}, refusal.Invalid.Errorf("write a setting as KEY=VALUE, with no space around the sign")
				}
				values[key] = value
			}
			if asked != "" {
				value, err := a.readSecret(ctx)
				if values[asked] = strings.TrimSpace(value); err != nil {
					return plugin.Plugin{}, err
				} else if values[asked] == "" {
					return plugin.Plugin{}, refusal.Invalid.Errorf("no value was given for %s; `--unset %[1]s` gives it its default again", asked)
				}
			}
			return client.Post[plugin.Plugin](ctx, hub, client.Path("plugins", args[0], "settings"), values)
		}, a.showPlugin)
	cmd.Flags().StringArrayVar(&unset, "unset", nil, "a `key` to give its default again")
	cmd.Flags().StringVar(&asked, "ask", "", "a `key` whose value is read from standard input, as for a URL that holds an API key")
	return cmd
}

func (a *app) pluginLog() *cobra.Command {
	var follow bool
	cmd := command("log NAME", "Show the last lines that a plugin has logged, with its panics and denials", 1, 1, func(ctx context.Context, args []string) error {
		hub, err := a.connect()
		switch {
		case refusal.CodeOf(err) == refusal.Unreachable:
			return fmt.Errorf("%w. Until then, `tool call` prints the log itself", err)
		case err != nil:
			return err
		case follow:
			return a.followLog(ctx, hub, args[0])
		}
		lines, err := client.Get[[]plugin.Line](ctx, hub, client.Path("plugins", args[0], "log"))
		if err != nil {
			return err
		}
		return a.print(lines, func() {
			for _, line := range lines {
				a.showLine(line)
			}
		})
	})
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing new lines")
	return cmd
}

// followLog prints a plugin's log until ctx ends.
func (a *app) followLog(ctx context.Context, hub client.Client, name string) error {
	for after := 0; ; {
		lines, err := client.Get[[]plugin.Line](ctx, hub, fmt.Sprintf("%s?wait=true&after=%d", client.Path("plugins", name, "log"), after))
		for _, line := range lines {
			after, err = line.Seq, a.print(line, func() { a.showLine(line) })
		}
		if err != nil {
			return err
		}
	}
}

func (a *app) showLine(line plugin.Line) {
	a.out.printf("%s %s\n", line.Time.Local().Format("15:04:05"), indented(line.Text))
}

func (a *app) pluginEvents() *cobra.Command {
	return listing(a, a.withBrief, "events", "List the events that plugins and workflows have published, newest first", "/events", func(events []capability.Event) {
		table(a, events, "No events.", "TIME FROM TOPIC KEY DATA", func(e capability.Event) []string {
			return []string{when(e.Time), e.Plugin + e.Workflow, e.Topic, e.Key, fmt.Sprintf("%.200s", e.Data)}
		})
	})
}
