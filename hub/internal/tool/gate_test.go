package tool

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

func TestGateStopsEachBadCallAndJournalsAll(t *testing.T) {
	home, log := config.Home(t.TempDir()), slog.New(slog.DiscardHandler)
	err := os.WriteFile(home.Path(config.SettingsFile), []byte("limits: {tool_data: 1 KiB, tool_time: 10ms}"), 0o600)
	live, liveErr := config.Open(home, log)
	s, storeErr := store.Open(home.Path(config.DataDir), log)
	if err := errors.Join(err, liveErr, storeErr); err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	ran := 0
	tool := func(name string, run func(context.Context) ([]byte, error)) Tool {
		return Tool{
			Name: name, Source: "test", Prepare: func(context.Context) error { return nil },
			Schema: []byte(`{"type":"object","properties":{"count":{"type":"integer"}},"required":["count"],"additionalProperties":false}`),
			Run:    func(ctx context.Context, _ []byte) ([]byte, error) { ran++; return run(ctx) },
		}
	}
	fine := func(context.Context) ([]byte, error) { return []byte("1"), nil }
	gate := NewGate(s, live)
	gate.Supply("test", []Tool{
		tool("t_fine", fine), tool("private", fine),
		tool("t_slow", func(ctx context.Context) ([]byte, error) { <-ctx.Done(); return nil, ctx.Err() }),
		tool("t_huge", func(context.Context) ([]byte, error) { return make([]byte, 2000), nil }),
	})
	for _, c := range []struct {
		name, arguments, want string
		budget                error
		runs                  int
	}{
		{"t_fine", `{"count":1}`, "", nil, 1},
		{"private", `{"count":1}`, `no tool "private" is on the whitelist (choose from t_fine, t_huge, t_slow)`, nil, 0},
		{"t_fine", `{"count":1}{"count":1}`, "not one whole JSON object", nil, 0},
		{"t_fine", `{"cont":1}`, `unknown key "cont" (did you mean "count"?)`, nil, 0},
		{"t_fine", `{}`, `"count" is missing`, nil, 0},
		{"t_fine", `{"count":"1"}`, `t_fine: count: type: 1 has type "string"`, nil, 0},
		{"t_fine", `{"count":1}` + strings.Repeat(" ", 2000), "arguments of t_fine are over 1 KiB", nil, 0},
		{"t_fine", `{"count":1}`, "spent", errors.New("spent"), 0},
		{"t_slow", `{"count":1}`, "t_slow was stopped after 10ms", nil, 1},
		{"t_huge", `{"count":1}`, "result of t_huge is over 1 KiB", nil, 1},
	} {
		ran = 0
		run := budgeted{direct{s}, store.NewID(), c.budget}
		_, err := gate.Call(t.Context(), &Caller{Whitelist: Whitelist{"t_*"}, Run: run}, Call{Name: c.name, Arguments: c.arguments})
		var records []Record
		_ = s.View(func(s *store.Snapshot) error { records = store.Decode[Record](s, run.stream); return nil })
		if ran != c.runs || len(records) != 1+c.runs || (err == nil) != (c.want == "") || !strings.Contains(records[c.runs].Error, c.want) {
			t.Errorf("%s %.20s: ran %d times, gave %v, journalled %+v", c.name, c.arguments, ran, err, records)
		}
	}
	if _, err := gate.Try(t.Context(), auth.Caller{Scope: auth.Read}, "t_fine", `{"count":1}`); refusal.CodeOf(err) != refusal.Forbidden {
		t.Errorf("a reader's call gave %v", err)
	}
}

type budgeted struct {
	direct
	stream string
	spent  error
}

func (b budgeted) Stream() string { return b.stream }
func (b budgeted) Charge() error  { return b.spent }

func TestToolThatSharesANameIsLeftOutAloud(t *testing.T) {
	gate := NewGate(nil, nil)
	gate.Supply("b", []Tool{{Name: "x", Source: "second"}})
	gate.Supply("a", []Tool{{Name: "x", Source: "first"}})
	if kept, _ := gate.Find(t.Context(), &Caller{Whitelist: Whitelist{"x"}}, "x"); kept.Source != "first" || len(gate.Clashes()) != 1 {
		t.Errorf("kept %+v, with the clashes %q", kept, gate.Clashes())
	}
}

func TestPatternMayNameAToolThatIsNotKnownYet(t *testing.T) {
	for pattern, want := range map[string]bool{"fs_read": true, "fs_*": true, "f*": true, "*": true, "*_read": true, "fsx_read": false, "table_*": false, "[": false} {
		if (Whitelist{pattern}).MayAllow("fs_") != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}
