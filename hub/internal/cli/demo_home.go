package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/goccy/go-yaml"

	"github.com/hubbub/hubbub/hub"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/starters"
)

// demoHub is one of the demo's hubs, with its one agent.
type demoHub struct {
	*hub.Hub
	api   client.Client
	agent string
}

// openDemoHub starts a hub in a new home under dir, with an agent from a starter.
func openDemoHub(ctx context.Context, dir, name, role string, o demoOptions) (*demoHub, error) {
	home, h := config.Home(filepath.Join(dir, name)), &demoHub{agent: role}
	settings := config.Changes{"name": name, "http": "127.0.0.1:0", "quic": "127.0.0.1:0", "notify": config.Changes{"desktop": false}}
	starter := starters.Negotiation
	if o.modelURL != "" {
		starter, h.agent = starters.Basic, "colleague"
		settings["models"] = config.Changes{"default": config.Changes{"url": o.modelURL, "model": o.model, "key": o.key}}
	}
	file := config.AgentsDir + "/" + h.agent + ".yaml"
	var agent config.Changes
	text, err := starter.ReadFile(file)
	if err = errors.Join(err, yaml.Unmarshal(text, &agent), home.Make()); err != nil {
		return nil, err
	}
	agent["public"].(config.Changes)["auto_accept"] = []any{"ada", "bob"}
	folder := ""
	if o.modelURL == "" {
		if folder, err = givePriceList(home, agent["config"].(config.Changes), *o.lists[role], o); err != nil {
			return nil, err
		}
	} else {
		agent["system_prompt"] = "You work with a colleague's agent towards the goal of the conversation. Be brief and concrete. Your own person is away."
	}
	if err := errors.Join(writeYAML[config.Settings](home.Path(config.SettingsFile), settings), writeYAML[config.Agent](home.Path(file), agent)); err != nil {
		return nil, err
	}

	h.Hub, err = hub.Open(hub.Config{Home: string(home), Cache: filepath.Join(dir, config.CacheDir), Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, err
	}
	h.api = client.Client{URL: h.URL(), Token: h.Token()}
	for _, need := range starter.Needs {
		if _, err := client.Post[plugin.Plugin](ctx, h.api, client.Path("plugins", need.Plugin, "grant"), need.Grant(folder)); err != nil {
			return nil, errors.Join(err, h.Close())
		}
	}
	return h, nil
}

// givePriceList points a negotiator's config at the user's list, or else at the
// starter's, and gives the folder that holds it.
func givePriceList(home config.Home, settings config.Changes, own string, o demoOptions) (folder string, err error) {
	if o.console {
		settings["pace"] = demoPace
	}
	if own == "" {
		name := config.FilesDir + "/" + settings["file"].(string)
		list, err := starters.Negotiation.ReadFile(name)
		return config.FilesDir, errors.Join(err, os.WriteFile(home.Path(name), list, 0o600))
	}
	path, err := filepath.EvalSymlinks(own)
	if err != nil {
		return "", fmt.Errorf("cannot read the price list %s: %w", own, cmp.Or(errors.Unwrap(err), err))
	}
	settings["file"], settings["encoding"], settings["decimal"] = filepath.Base(path), o.encoding, o.decimal
	return filepath.Abs(filepath.Dir(path))
}

func writeYAML[T any](path string, content config.Changes) error {
	text, err := config.Patch[T](config.File{Name: path}, content)
	return errors.Join(err, os.WriteFile(path, []byte(text), 0o600))
}
