package plugin

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/plugin/wasm"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

const recordPrefix = "plugin/" // name → record

// record is a plugin in the store. Of a bundled one only the grant and the
// values count, so that they outlive an upgrade of the hub.
type record struct {
	Plugin
	// Space names its key-value space, which a later plugin of the same name does not get.
	Space string `json:"space"`
}

// Host runs the plugins. Each starts when it is first used.
type Host struct {
	hub     *capability.Hub
	log     *slog.Logger
	memory  int64
	bundle  *wasm.Module
	changed func(Catalog, []tool.Tool)

	changing sync.Mutex // held through each change, and guards watching
	watching bool
	moving   sync.Mutex // held while a plugin's files do not match its record
	retiring sync.WaitGroup
	leaving  sync.Map // *loaded → true, for versions that still have calls in flight

	mu      sync.RWMutex
	plugins map[string]*loaded
	parts   map[string]*loaded
	catalog Catalog
}

// Open learns the plugins, and runs none. It tells changed of them, now and after each change.
func Open(hub *capability.Hub, log *slog.Logger, changed func(Catalog, []tool.Tool)) (*Host, error) {
	h := &Host{hub: hub, log: log, changed: changed, memory: int64(hub.Config.Now().Limits.PluginMemory), plugins: map[string]*loaded{}}
	h.bundle = wasm.New(wasm.Config{Code: bundledModule, Cache: h.wasmCache(), Memory: h.memory, Trusted: true})
	records, err := h.records()
	if err != nil {
		return nil, err
	}
	var admitted Catalog
	for _, r := range records {
		if err := admitted.clash(&r.Plugin); err != nil { // A newer hub bundles a name that was free.
			r.Parts, r.Problem = nil, err.Error()
		}
		admitted = append(admitted, r.Plugin)
		l := h.load(r, h.hub.Home.Path(config.PluginsDir, r.Name), newLogbook(log, r.Name))
		if h.plugins[r.Name] = l; !r.Bundled() {
			if err := l.folder.putBack(); err != nil {
				l.log.add("an upgrade was cut short: " + err.Error())
			}
		}
	}
	h.swap("", nil)
	h.retiring.Go(h.sweeper(records))
	return h, nil
}

// records gives the installed plugins, and then the bundled ones whose names they leave free.
func (h *Host) records() (all []record, err error) {
	bundled, bundledErr := Bundled()
	records, err := store.Read(h.hub.Store, func(s *store.Snapshot) ([]record, error) { return store.All[record](s, recordPrefix), nil })
	stored := map[string]record{}
	for _, r := range records {
		if stored[r.Name] = r; !r.Bundled() {
			all = append(all, r)
		}
	}
	for _, p := range bundled {
		if r := stored[p.Name]; r.Bundled() {
			p.Grant, p.Values = r.Grant, r.Values
			all = append(all, record{Plugin: p, Space: "bundled-" + p.Name})
		}
	}
	return all, cmp.Or(bundledErr, err)
}

// sweeper finds what a crash has left of installs and removals, and gives the work of clearing it.
func (h *Host) sweeper(records []record) func() {
	entries, _ := os.ReadDir(h.hub.Home.Path(config.PluginsDir))
	spaces, err := h.hub.Spaces()
	return func() {
		for _, entry := range entries {
			if staged, _ := filepath.Match(stagePrefix+"*", entry.Name()); staged {
				err = errors.Join(err, os.RemoveAll(h.hub.Home.Path(config.PluginsDir, entry.Name())))
			}
		}
		for _, space := range spaces {
			if !slices.ContainsFunc(records, func(r record) bool { return r.Space == space }) {
				err = errors.Join(err, h.hub.Erase(space))
			}
		}
		if err != nil {
			h.log.Warn("what a removed plugin left could not be cleared", "error", err)
		}
	}
}

// swap puts a plugin under a name, or with nil takes it away, and tells the rest of the hub.
func (h *Host) swap(name string, l *loaded) {
	h.mu.Lock()
	if h.plugins[name] = l; l == nil {
		delete(h.plugins, name)
	}
	h.parts, h.catalog = map[string]*loaded{}, nil
	for _, name := range slices.Sorted(maps.Keys(h.plugins)) {
		p := h.plugins[name].now().Plugin
		h.catalog = append(h.catalog, p)
		for _, part := range p.Parts {
			h.parts[part.Name] = h.plugins[name]
		}
	}
	h.mu.Unlock()
	h.changed(h.Catalog(), h.tools())
}

// Catalog gives the plugins, by name.
func (h *Host) Catalog() Catalog {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.catalog
}

func (h *Host) named(name string) (*loaded, error) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if l := h.plugins[name]; l != nil {
		return l, nil
	}
	return nil, refusal.NotFound.Errorf("no plugin is named %.80q%s", name, refusal.Hint(name, maps.Keys(h.plugins)))
}

// Close stops every plugin, and waits for the calls in flight.
func (h *Host) Close() {
	h.changing.Lock()
	defer h.changing.Unlock()
	for _, l := range h.plugins {
		h.retire(l, func() {})
	}
	h.retiring.Wait()
	h.bundle.Close()
	h.hub.Close()
}

// retire stops a plugin that no new call can reach, once its calls have finished.
func (h *Host) retire(l *loaded, then func()) {
	l.stopWatchers()
	h.leaving.Store(l, true)
	h.retiring.Go(func() {
		l.calls.Wait()
		h.leaving.Delete(l)
		l.close()
		then()
	})
}

// Prepare compiles or starts the plugin that supplies a part, unless that is done.
func (h *Host) Prepare(ctx context.Context, kind Kind, name string) error {
	l, err := h.ready(ctx, kind, name)
	if err == nil {
		l.calls.Done()
	}
	return err
}
