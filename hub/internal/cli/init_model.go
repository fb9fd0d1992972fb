package cli

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// vendor is the default model for someone who has a well-known key.
type vendor struct{ key, settings string }

var vendors = []vendor{
	{"OPENAI_API_KEY", "url: https://api.openai.com/v1\nmodel: gpt-5.4"},
	{"ANTHROPIC_API_KEY", "api: anthropic\nmodel: claude-sonnet-5-6"},
	{"DASHSCOPE_API_KEY", "url: https://dashscope.aliyuncs.com/compatible-mode/v1   # for a key from Singapore: dashscope-intl\nmodel: qwen-plus"},
}

func (v vendor) block() string {
	return "models:\n  default:\n    " + strings.ReplaceAll(v.settings, "\n", "\n    ") + "\n    key: " + v.key + "\n"
}

// addModel gives a home that has no model one for the first well-known key in
// the environment. It returns that key's name, or what the person should do instead.
func addModel(home config.Home) (key, advice string) {
	path := home.Path(config.SettingsFile)
	content, readErr := os.ReadFile(path)
	before, err := settingsIn(string(content))
	i := slices.IndexFunc(vendors, func(v vendor) bool { return strings.TrimSpace(os.Getenv(v.key)) != "" })
	if i < 0 || len(before.Models) > 0 {
		return "", ""
	}
	addition := "\n" + vendors[i].block()
	if strings.Contains(string(content), "\r\n") {
		addition = strings.ReplaceAll(addition, "\n", "\r\n")
	}
	if err = errors.Join(readErr, err); err == nil && !onlyAddsModel(before, string(content)+addition) {
		err = errors.New("its form does not let a block be added at its end")
	}
	if err == nil {
		err = appendToFile(path, addition)
	}
	if err != nil {
		return "", fmt.Sprintf("No model was added to %s: %v.\nTo use %s, add this yourself:\n%s", config.SettingsFile, err, vendors[i].key, vendors[i].block())
	}
	return vendors[i].key, ""
}

func lacksModel(home config.Home) bool {
	content, _ := os.ReadFile(home.Path(config.SettingsFile)) // The file is optional.
	settings, err := settingsIn(string(content))
	return err == nil && len(settings.Models) == 0
}

func settingsIn(text string) (settings config.Settings, err error) {
	_, err = config.Decode(config.SettingsFile, []byte(text), &settings)
	return settings, err
}

func onlyAddsModel(before config.Settings, text string) bool {
	after, err := settingsIn(text)
	before.Models = after.Models
	return err == nil && len(after.Models) == 1 && reflect.DeepEqual(before, after)
}

func appendToFile(path, text string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is a link, so other homes may share it")
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
