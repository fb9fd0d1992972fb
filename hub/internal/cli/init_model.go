package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/setup"
)

// vendor is the default model for someone who has a well-known key.
type vendor struct {
	setup.ModelFields
	note string
}

var vendors = []vendor{
	{ModelFields: setup.ModelFields{Key: "OPENAI_API_KEY", URL: "https://api.openai.com/v1", Model: "gpt-5.4"}},
	{ModelFields: setup.ModelFields{Key: "ANTHROPIC_API_KEY", API: "anthropic", Model: "claude-sonnet-5-6"}},
	{
		ModelFields: setup.ModelFields{Key: "DASHSCOPE_API_KEY", URL: "https://dashscope.aliyuncs.com/compatible-mode/v1", Model: "qwen-plus"},
		note:        "For a key from Singapore, change dashscope to dashscope-intl in the model's url.\n",
	},
}

func (v vendor) command() string {
	server := "--url " + v.URL
	if v.API != "" {
		server = "--api " + v.API
	}
	return "hubbub model set default " + server + " --model " + v.Model + " --key " + v.Key
}

// addModel gives a home that has no model one for the first well-known key in
// the environment, and returns that key's name. If it cannot, it says what to do.
func (a *app) addModel(ctx context.Context, home config.Home) (key string) {
	i := slices.IndexFunc(vendors, func(v vendor) bool { return strings.TrimSpace(os.Getenv(v.Key)) != "" })
	settings, err := settingsOf(home)
	if i < 0 || len(settings.Models) > 0 {
		return ""
	}
	v := vendors[i]
	if info, statErr := os.Lstat(home.Path(config.SettingsFile)); statErr == nil && !info.Mode().IsRegular() {
		err = errors.New("it is a link, so other homes may share it")
	}
	if err == nil {
		err = a.withBrief(ctx, func(hub client.Client) error {
			_, err := client.Post[setup.Model](ctx, hub, "/models/default", setup.ModelEdit{ModelFields: v.ModelFields})
			return err
		})
	}
	if err != nil {
		a.progress.printf("No model was added to %s: %v.\nTo use %s, run:\n  %s\n%s", config.SettingsFile, err, v.Key, v.command(), v.note)
		return ""
	}
	a.progress.printf("%s", v.note)
	return v.Key
}

func lacksModel(home config.Home) bool {
	settings, err := settingsOf(home)
	return err == nil && len(settings.Models) == 0
}

func settingsOf(home config.Home) (settings config.Settings, err error) {
	content, _ := os.ReadFile(home.Path(config.SettingsFile)) // The file is optional.
	_, err = config.Decode(config.SettingsFile, content, &settings)
	return settings, err
}
