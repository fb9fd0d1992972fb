package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/secret"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// Checks finds what the files name and the plugins lack.
func Checks(catalog plugin.Catalog) config.Checks {
	tools := catalog.Names(plugin.Tool)
	return config.Checks{
		Settings: func(s *config.Settings) error {
			if _, err := catalog.Find(plugin.Summarizer, s.Summarizer.Plugin); err != nil {
				return s.Source.Errorf("summarizer.plugin", "%v", err)
			}
			return nil
		},
		Agent: func(a *config.Agent, s *config.Settings) error {
			check := func(path string, whitelist tool.Whitelist, builtIn ...string) error {
				i, err := whitelist.Check(slices.Concat(tools, builtIn), s.ToolPrefixes())
				if err != nil && slices.Contains(tool.BuiltIn, whitelist[i]) {
					err = fmt.Errorf("%s is private, so no agent has it while it talks to a peer", whitelist[i])
				}
				if err != nil {
					return a.Source.Errorf(path+"."+strconv.Itoa(i), "%v", err)
				}
				return nil
			}
			public := cmp.Or(a.Public, &config.Public{})
			return cmp.Or(check("tools", a.Tools, tool.BuiltIn...), check("unattended", a.Unattended, tool.BuiltIn...), check("public.tools", public.Tools),
				checkEntries(a, "never_send", a.NeverSend), checkEntries(a, "public.never_send", public.NeverSend), checkCard(a), checkPlugin(catalog, a))
		},
	}
}

func checkEntries(a *config.Agent, path string, entries []string) error {
	for i, entry := range entries {
		if !secret.Matchable(entry) {
			return a.Source.Errorf(path+"."+strconv.Itoa(i), "this never_send entry is empty, or has only characters that matching ignores")
		}
	}
	return nil
}

func checkCard(a *config.Agent) error {
	if a.Public == nil {
		return nil
	}
	if err := secret.NewGuard(a.Guarded(), nil).Check(append([]string{a.Name, a.Description}, a.Tags...)...); err != nil {
		return a.Source.Errorf("description", "peers see this agent's name, description and tags, and %v", err)
	}
	return nil
}

func checkPlugin(catalog plugin.Catalog, a *config.Agent) error {
	if a.Plugin == "" {
		return nil
	}
	part, err := catalog.Find(plugin.Agent, a.Plugin)
	if err != nil {
		return a.Source.Errorf("plugin", "%v", err)
	}
	if key, err := checkConfig(part, a); err != nil {
		return a.Source.Errorf(strings.TrimSuffix("config."+key, "."), "%v", err)
	}
	return nil
}

// checkConfig names the key that is at fault, if one is.
func checkConfig(part plugin.Part, a *config.Agent) (key string, err error) {
	schema, schemaErr := tool.ParseSchema(part.Schema)
	settings, err := configJSON(a)
	if err = cmp.Or(schemaErr, err); err == nil {
		key, err = schema.Check(settings)
	}
	if err != nil {
		err = fmt.Errorf("config of %s: %w", a.Plugin, err)
	}
	return key, err
}

func configJSON(a *config.Agent) ([]byte, error) {
	if a.Config == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(a.Config)
}
