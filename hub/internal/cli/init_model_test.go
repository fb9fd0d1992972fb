package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/starters"
)

// initWithKey adds a model with only that key in the environment, to the starter's settings unless others are given.
func initWithKey(t *testing.T, key, settings string, linked bool) (added, said, text string, after config.Settings) {
	for _, v := range vendors {
		t.Setenv(v.Key, "")
	}
	t.Setenv(key, "sk-value")
	a, home, progress := quietApp(t)
	path := home.Path(config.SettingsFile)
	_, _, err := starters.Basic.Write(string(home))
	if settings != "" && err == nil {
		err = os.WriteFile(path, []byte(settings), 0o600)
	}
	if linked && (os.Rename(path, path+".shared") != nil || os.Symlink(path+".shared", path) != nil) {
		t.Skip("needs symbolic links")
	}
	if err != nil {
		t.Fatal(err)
	}
	added = a.addModel(t.Context(), home)
	content, _ := os.ReadFile(path)
	after, _ = settingsOf(home)
	return added, progress.String(), string(content), after
}

func TestWellKnownKeyIsWrittenByItsNameAlone(t *testing.T) {
	for i, settings := range []string{"", "name: ada # no line end", "name: ada\r\n", "{name: ada}", "name: ada\nmodels:\n"} {
		v := vendors[i%len(vendors)]
		added, said, text, after := initWithKey(t, v.Key, settings, false)
		if added != v.Key || said != v.note || after.Models["default"].Key != v.Key || settings != "" && after.Name != "ada" || strings.Contains(text, "sk-value") {
			t.Errorf("%q: added %q, and said %q:\n%s", settings, added, said, text)
		}
	}
}

func TestSettingsAreLeftAloneUnlessAddingIsSafe(t *testing.T) {
	for _, c := range []struct {
		key, settings   string
		linked, advised bool
	}{
		{"OPENAI_API_KEY", "models: {mine: {api: anthropic, model: m}}", false, false},
		{"SOME_OTHER_KEY", "name: ada", false, false},
		{"OPENAI_API_KEY", "nick: ada", false, true},
		{"OPENAI_API_KEY", "name: ada\n...\n", false, true},
		{"OPENAI_API_KEY", "name: ada", true, true},
	} {
		added, said, text, _ := initWithKey(t, c.key, c.settings, c.linked)
		if added != "" || text != c.settings || strings.Contains(said, "--key OPENAI_API_KEY") != c.advised {
			t.Errorf("%q became %q, with the advice %q", c.settings, text, said)
		}
	}
}
