package config

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"
)

const repository = "../../../"

// validate sees both the schema and the file as JSON, as an editor does.
func validate(t *testing.T, schema *jsonschema.Schema, text string) error {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%v, in:\n%s", err, text)
		}
	}
	var printed jsonschema.Schema
	var file any
	content, err := json.Marshal(schema)
	must(err)
	must(json.Unmarshal(content, &printed))
	resolved, err := printed.Resolve(nil)
	must(err)
	content, err = yaml.YAMLToJSON([]byte(text))
	must(err)
	must(json.Unmarshal(content, &file))
	return resolved.Validate(file)
}

func validateAs(t *testing.T, kind, text string) error {
	t.Helper()
	schema, err := Schema(kind)
	if err != nil {
		t.Fatal(err)
	}
	return validate(t, schema, text)
}

// shipped gives the text of the repository's files that match a pattern, by their paths.
func shipped(t *testing.T, pattern string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	paths, _ := filepath.Glob(repository + pattern)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(content)
	}
	if len(texts) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return texts
}

func TestShippedFilesFitTheirSchemas(t *testing.T) {
	for pattern, kind := range map[string]string{
		"hub/internal/starters/hubbub.yaml": "settings", "hub/internal/starters/*/agents/*": "agent", "hub/internal/starters/templates/*": "agent",
		"hub/internal/starters/*/workflows/*": "workflow", "plugins/*/plugin.yaml": "plugin", "wasm-tools/*/plugin.yaml": "plugin",
	} {
		for path, text := range shipped(t, pattern) {
			if err := validateAs(t, kind, text); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestEveryExampleInTheDocsFitsASchema(t *testing.T) {
	examples := 0
	for path, page := range shipped(t, "docs/*.md") {
		for _, block := range regexp.MustCompile("(?ms)^```yaml[^\n]*\n(.*?)^```").FindAllStringSubmatch(page, -1) {
			if examples++; !slices.ContainsFunc(Kinds(), func(kind string) bool { return validateAs(t, kind, block[1]) == nil }) {
				t.Errorf("%s: no schema takes:\n%s", path, block[1])
			}
		}
	}
	if examples == 0 {
		t.Fatal("the docs have no examples")
	}
}

func TestSchemasRefuseTypicalMistakes(t *testing.T) {
	const manifest = "name: a\nversion: 1.0\ncontract: 1\n"
	for _, c := range []struct{ kind, right, wrong string }{
		{"settings", "discovery: off", "discovery: none"},
		{"settings", "limits: {rounds: 3}", "limits: {round: 3}"},
		{"settings", "limits: {rounds: 3}", "limits: {rounds: 2.5}"},
		{"settings", "limits: {tool_time: 30s}", "limits: {tool_time: 30}"},
		{"settings", "limits: {message: 2048}", "limits: {message: [1 MiB]}"},
		{"settings", "notify:", "notify: true"},
		{"settings", "models: {a: {model: m}}", "models: {a: {api: openai}}"},
		{"settings", "models: {a: {model: m}}", "models: [{model: m}]"},
		{"settings", "mcp_servers: {a: {command: [npx, a], env: {DEBUG: true}}}", "mcp_servers: {a: {command: npx a}}"},
		{"agent", "system_prompt: Hi", "prompt: Hi"},
		{"agent", "tools: [fetch]", "tools: fetch"},
		{"agent", "memory: false", "memory: never"},
		{"agent", "public: {}", "public:"},
		{"agent", "public: {never_send: [41.50]}", "share_thinking: true"},
		{"workflow", "steps: [{id: a, agent: b}]", "steps: [{agent: b}]"},
		{"workflow", "steps: [{id: a, after: b, on: [c]}]", "steps: [{id: a, after: {b: c}}]"},
		{"workflow", "steps: [{id: a, loop: {to: a, max: 2}}]", "steps: [{id: a, loop: {to: a}}]"},
		{"workflow", "steps: [{id: a, if_rejected: continue}]", "steps: [{id: a, if_rejected: skip}]"},
		{"plugin", manifest + "runtime: wasm", manifest},
		{"plugin", manifest + "runtime: wasm", manifest + "runtime: go"},
		{"plugin", manifest + "runtime: wasm\ncapabilities: {files: read}", manifest + "runtime: wasm\ncapabilities: {files: [notes]}"},
	} {
		_, err := Decode("file", []byte(c.right), reflect.New(fileTypes()[c.kind]).Interface())
		if refused := validateAs(t, c.kind, c.right); err != nil || refused != nil {
			t.Errorf("%q: the hub says %v, and the schema %v", c.right, err, refused)
		}
		if validateAs(t, c.kind, c.wrong) == nil {
			t.Errorf("the schema of %s takes %q", c.kind, c.wrong)
		}
	}
}

type readsItself struct{}

func (*readsItself) UnmarshalYAML([]byte) error { return nil }

func TestATypeThatReadsItselfIsNotJudgedByItsKind(t *testing.T) {
	schema := notes{}.schemaOf(reflect.TypeFor[struct {
		Level slog.Level  `yaml:"level"`
		Own   readsItself `yaml:"own"`
	}]())
	if err := validate(t, schema, "{level: debug, own: [1]}"); err != nil {
		t.Error(err)
	}
	if validate(t, schema, "level: [debug]") == nil {
		t.Error("a list passes for text")
	}
}

func TestNoNoteOutlivesItsKey(t *testing.T) {
	for block, keys := range keyNotes() {
		for key := range keys {
			if fieldsOf(block)[key] == nil {
				t.Errorf("%s has no key %q", strings.ToLower(block.Name()), key)
			}
		}
	}
}
