package plugin

import (
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/plugin/process"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/contract"
)

func TestMain(m *testing.M) {
	RunChild()
	goleak.VerifyTestMain(m)
}

var quiet = slog.New(slog.DiscardHandler)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func newHub(t *testing.T) *capability.Hub {
	home := config.Home(t.TempDir())
	live, liveErr := config.Open(home, quiet)
	data, err := store.Open(home.Path(config.DataDir), quiet)
	must(t, liveErr, err)
	t.Cleanup(func() { _ = data.Close() })
	return &capability.Hub{Home: home, Cache: t.TempDir(), Config: live, Store: data}
}

func open(t *testing.T, hub *capability.Hub) *Host {
	h, err := Open(hub, quiet, func(Catalog, []tool.Tool) {})
	must(t, err)
	return h
}

var probe = sync.OnceValues(func() ([]byte, error) {
	dir, _ := os.MkdirTemp("", "probe")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "probe")
	if output, err := exec.Command("go", "build", "-o", path, "../../../conformance/probe").CombinedOutput(); err != nil {
		return nil, errors.New(string(output))
	}
	return os.ReadFile(path)
})

func install(t *testing.T, h *Host, version string, unconfined bool) error {
	manifest := []byte("{name: probe, contract: 1, runtime: process, capabilities: {kv: 1 KiB}, version: " + version + "}")
	artifact, err := probe()
	must(t, err)
	_, err = h.Install(t.Context(), auth.Owner, Upload{manifest, artifact, contract.Digest(manifest, artifact), unconfined})
	return err
}

func do(t *testing.T, h *Host, arguments string) error {
	_, err := h.runTool(t.Context(), Part{Kind: Tool, Name: "probe_do"}, []byte(arguments))
	return err
}

const echo = `{"act": "echo"}`

func TestProcessThatCannotBeConfinedRunsOnlyUnderThatGrant(t *testing.T) {
	confined = func() bool { return false }
	defer func() { confined = process.Confined }()
	h := open(t, newHub(t))
	defer h.Close()
	if err := install(t, h, "1", false); err == nil || !strings.Contains(err.Error(), "--unconfined") {
		t.Fatalf("got %v", err)
	}
	offer, err := h.Install(t.Context(), auth.Owner, Upload{[]byte("{name: a, version: 1, contract: 1, runtime: process}"), []byte("no program"), "", true})
	if err != nil || offer.Installed { // Running it would have failed.
		t.Fatalf("before consent, got %+v, %v", offer, err)
	}
	must(t, install(t, h, "1", true), install(t, h, "2", false), do(t, h, echo))
	_, err = h.Revoke(auth.Owner, "probe", capability.Grant{Unconfined: true})
	if must(t, err); do(t, h, echo) == nil {
		t.Error("it ran after the grant was revoked")
	}
	_, err = h.Summarize(t.Context(), "digest", &contract.Transcript{})
	must(t, err)
}

func TestNoCallFailsWhileThePluginIsUpgraded(t *testing.T) {
	h := open(t, newHub(t))
	defer h.Close()
	must(t, install(t, h, "0", true))
	done := make(chan struct{})
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for err := error(nil); err == nil; {
				select {
				case <-done:
					return
				default:
				}
				if err = do(t, h, echo); err != nil {
					t.Error(err)
				}
			}
		})
	}
	defer callers.Wait()
	defer close(done)
	for version := range strings.FieldsSeq("1 2 3 4 5") {
		must(t, install(t, h, version, true))
	}
}

func TestWhatACrashLeftOfARemovalIsCleared(t *testing.T) {
	hub := newHub(t)
	h := open(t, hub)
	must(t, install(t, h, "1", true), do(t, h, `{"act": "put", "text": "k", "more": "v"}`))
	stage, err := h.stage()
	h.Close()
	must(t, err, hub.Store.Update(func(tx *store.Tx) error { tx.Delete(recordPrefix + "probe"); return nil }))
	if left, _ := hub.Store.Names("kv"); len(left) == 0 {
		t.Fatal("nothing was stored")
	}
	open(t, hub).Close()
	left, err := hub.Store.Names("kv")
	if _, statErr := os.Stat(stage); len(left) > 0 || err != nil || statErr == nil {
		t.Errorf("left %q and %s, %v", left, stage, err)
	}
}

func TestInstalledPluginKeepsItsNamesWhenAHubComesToBundleThem(t *testing.T) {
	hub := newHub(t)
	must(t, hub.Store.Update(func(tx *store.Tx) error {
		mine := Plugin{Manifest: contract.Manifest{Name: "digest", Runtime: "wasm"}, Digest: "d", Parts: []Part{{Kind: Tool, Name: "table_query"}}}
		tx.Put(recordPrefix+"digest", record{Plugin: mine})
		return nil
	}))
	h := open(t, hub)
	defer h.Close()
	supplier, _ := h.Catalog().Supplier("table_query")
	table, _ := h.Show(auth.Owner, "table")
	if supplier.Digest != "d" || !strings.Contains(table.Problem, "table_query") {
		t.Errorf("the tool is %s's, and table's problem is %q", supplier.Name, table.Problem)
	}
}

func TestWriteWhoseProcessCrashesMayHaveTakenEffect(t *testing.T) {
	hub := newHub(t)
	gate := tool.NewGate(hub.Store, hub.Config)
	h, err := Open(hub, quiet, func(_ Catalog, tools []tool.Tool) { gate.Supply("plugins", tools) })
	must(t, err)
	defer h.Close()
	must(t, install(t, h, "1.0.0", !confined()))
	for _, c := range []struct {
		tool, act string
		unsure    bool
	}{{"probe_do", "no such act", false}, {"probe_do", "exit", true}, {"probe_look", "exit", false}} {
		if _, err := gate.Try(t.Context(), auth.Owner, c.tool, `{"act": "`+c.act+`"}`); err == nil || errors.Is(err, tool.ErrUnsure) != c.unsure {
			t.Errorf("%s, %s: got %v", c.tool, c.act, err)
		}
	}
}
