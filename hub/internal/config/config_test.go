package config

import (
	"errors"
	"log/slog"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var noChecks = Checks{Settings: func(*Settings) error { return nil }, Agent: func(*Agent, *Settings) error { return nil }}

func newHome(t *testing.T, files ...string) Home {
	home := Home(t.TempDir())
	if err := errors.Join(home.Make(), os.MkdirAll(home.Path(WorkflowsDir), 0o700)); err != nil {
		t.Fatal(err)
	}
	write(t, home, files...)
	return home
}

func write(t *testing.T, home Home, files ...string) {
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(home.Path(files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEachFaultNamesItsFileLineAndCure(t *testing.T) {
	const model = "models:\n  default:\n    url: http://x/v1\n    model: m\n"
	for _, c := range [][3]string{
		{"hubbub.yaml", "name: a\ndiscovry: off", `hubbub.yaml:2: unknown key "discovry" (did you mean "discovery"?)`},
		{"hubbub.yaml", "discovery: hiden", `:1: discovery cannot be "hiden" (did you mean "hidden"?)`},
		{"hubbub.yaml", "\nhttp: 8080", `:2: http: "8080" is not an address`},
		{"hubbub.yaml", "name: Ada's Mac", `as in "Ada-s-Mac"`},
		{"hubbub.yaml", "name: a\nName: b", `:2: name is already set on line 1`},
		{"hubbub.yaml", "limits:\n  rounds: many", `:2: limits.rounds must be a whole number`},
		{"hubbub.yaml", "limits:\n  rounds: 2.5", `:2: limits.rounds must be a whole number`},
		{"hubbub.yaml", "limits:\n  rounds: 101", `:2: limits.rounds must be from 1 to 100`},
		{"hubbub.yaml", "limits:\n  message: 1 GiB", `:2: limits.message must be from 1 KiB to 4 MiB`},
		{"hubbub.yaml", "limits:\n  tool_time: 30", `:2: limits.tool_time: "30" is not a length of time`},
		{"hubbub.yaml", "limits:\n\trounds: 3", `:2: YAML is indented with spaces`},
		{"hubbub.yaml", "name: a\n---\nname: b", `:3: a second document`},
		{"hubbub.yaml", "name: caf\xe9", `:1: this is not UTF-8`},
		{"hubbub.yaml", "just words", `:1: the file must be a block of`},
		{"hubbub.yaml", "models:\n  default:\n    model: m", `:2: models.default.url must be a URL`},
		{"hubbub.yaml", model + "    key: sk-Secret123", `:5: models.default.key must be the name of a secret or an environment variable`},
		{"hubbub.yaml", model + "summarizer:\n  model: defolt", `:6: hubbub.yaml has no model "defolt" (did you mean "default"?)`},
		{"hubbub.yml", "discovery: off", `hubbub.yml is not read; put its settings in hubbub.yaml`},
		{"agents/a.yaml", "# nothing", `agents/a.yaml:1: the file is empty`},
		{"agents/a.yaml", "model: x\nplugin: y", `:2: an agent has`},
		{"agents/a.yaml", "name: a\ntools: table_query", `:2: tools must be a list`},
		{"hubbub.yaml", "models:\n  a: {url: 'http://gpu.example/v1', model: m, key: KEY}", ":2: models.a.url must start with https://"},
		{"agents/a.yaml", "name: a\npublic:", ":2: `public:` is empty"},
		{"agents/a.yaml", "public:\n  share_thinking: perhaps", `:2: public.share_thinking must be true or false`},
		{"agents/a.yaml", "public:\n  never_send: [x, $12,500]", `:2: $12,500 may be one entry or two`},
		{"agents/a.yaml", "name: a\ndescription: [unclosed", `agents/a.yaml:2: `},
		{"agents/a.yaml", strings.Repeat("#", maxFile+1), `agents/a.yaml: the file is over the limit of 1 MiB`},
	} {
		faults := Load(newHome(t, c[0], c[1]), noChecks).Faults()
		if len(faults) != 1 || !strings.Contains(faults[0], c[2]) || strings.Contains(faults[0], "Secret") {
			t.Errorf("%.50q: got %q, want %s", c[1], faults, c[2])
		}
	}
}

func TestFileLoadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "name: 买家\nsystem_prompt: |\n  One.\n  Two.\npublic:\n  auto_accept: [bob, 007, 100, 1.50]\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := &Agent{Name: "买家", SystemPrompt: "One.\nTwo.\n", Model: "default", Memory: true, Public: &Public{AutoAccept: []string{"bob", "007", "100", "1.50"}}}
	for _, saved := range []string{
		clean, "\ufeff" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		strings.NewReplacer(": ", ":\u00a0", "  ", "\u00a0\u00a0").Replace(clean),
		"%YAML 1.2\n---\n" + clean + "...\n", "# Title\n\n---\n" + clean + "---\n",
		strings.NewReplacer("system_prompt", "System Prompt", "auto_accept", "'AUTO-ACCEPT'").Replace(clean),
	} {
		got, err := parseAgent("agents/a.yml", []byte(saved), &Settings{})
		if err != nil {
			t.Errorf("%q: %v", saved, err)
		} else if got.Source = (Source{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v", saved, got)
		}
	}
}

func TestBadEditKeepsTheLastGoodVersion(t *testing.T) {
	home := newHome(t, "hubbub.yaml", "name: one", "agents/b.yaml", "name: b\ndescription: good")
	live, err := Open(home, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	live.Check(noChecks)
	write(t, home, "hubbub.yaml", "nam: two", "agents/b.yaml", "descr: bad", "agents/a copy.yaml", "name: B", "agents/c.yaml", "tols: []")
	now := live.Refresh()
	if kept, _ := now.Agent("b"); now.Name != "one" || kept.Description != "good" || len(now.Faults()) != 4 {
		t.Errorf("got %s, %+v, %q", now.Name, kept, now.Faults())
	}
	if _, err := now.Agent("c"); !strings.Contains(err.Error(), "agents/c.yaml:1") {
		t.Errorf("asking for the broken agent gave: %v", err)
	}

	defer live.Watch()()
	write(t, home, "hubbub.yaml", "name: two\nquic: :1")
	for ; now.Name != "two"; now = live.Now() {
		<-now.Replaced()
	}
	if err := now.Problems[SettingsFile]; err == nil || !strings.Contains(err.Error(), ":2: the change to quic takes effect") {
		t.Errorf("got %v", err)
	}
}

func TestDeadHubsAddressIsNotTrusted(t *testing.T) {
	home := newHome(t, urlFile, "http://127.0.0.1:1")
	if url := home.URL(); url != "" {
		t.Errorf("with no hub, got %q", url)
	}
	claim, err := home.Claim()
	if err != nil || home.URL() != "" || claim.Publish("http://x") != nil || home.URL() != "http://x" {
		t.Fatalf("got %v, %q", err, home.URL())
	}
	if _, err := home.Claim(); err == nil || claim.Release() != nil {
		t.Error("a home was claimed twice")
	}
}

func FuzzFilesLoadOrNameALine(f *testing.F) {
	f.Add("name: a\npublic: &p {tools: [x]}\nconfig: {a: *p}\nplugin: n")
	f.Add("limits: {message: 2 KiB}\nmodels:\n  a: {url: 'http://x', model: m, body: {t: [1]}}")
	located := regexp.MustCompile(`^(hubbub|a)\.yaml:\d+: `)
	f.Fuzz(func(t *testing.T, text string) {
		_, settingsErr := parseSettings([]byte(text))
		_, agentErr := parseAgent("a.yaml", []byte(text), &Settings{})
		for _, err := range []error{settingsErr, agentErr} {
			if err != nil && !located.MatchString(err.Error()) {
				t.Fatal(err)
			}
		}
	})
}
