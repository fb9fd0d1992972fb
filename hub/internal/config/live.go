package config

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/hubbub/hubbub/hub/internal/background"
)

// Live is the Config in force. An edit replaces it once the edit is valid.
type Live struct {
	home    Home
	checks  Checks
	log     *slog.Logger
	started *Settings

	refreshing sync.Mutex
	files      reader // under refreshing
	now        atomic.Pointer[Config]
	looked     atomic.Pointer[time.Time]
}

// Open loads a home's settings, and fails only for those. Agents load with the first Check.
func Open(home Home, log *slog.Logger) (*Live, error) {
	settings, err := parse(new(reader).read(home)[SettingsFile], parseSettings, func(*Settings) error { return nil })
	if err != nil {
		return nil, err
	}
	l := &Live{home: home, log: log, started: settings}
	l.now.Store(&Config{Settings: settings, replaced: make(chan struct{})})
	return l, nil
}

// Check reads the files under new checks, which are needed whenever the plugins change.
func (l *Live) Check(checks Checks) {
	l.refreshing.Lock()
	defer l.refreshing.Unlock()
	l.checks = checks
	l.advance(l.files.read(l.home))
}

// Home is where the files are.
func (l *Live) Home() Home { return l.home }

// Now gives the version in force.
func (l *Live) Now() *Config { return l.now.Load() }

// Refresh reads the files first, so that a person's command sees the edit made just before it.
func (l *Live) Refresh() *Config {
	l.refreshing.Lock()
	defer l.refreshing.Unlock()
	if files := l.files.read(l.home); l.Now().files != nil && !maps.Equal(files, l.Now().files) {
		l.advance(files)
	}
	return l.Now()
}

// Recent is Refresh for what may be asked thousands of times a second. No person saves a file and asks within its gap.
func (l *Live) Recent() *Config {
	const gap = 2 * time.Millisecond
	if last := l.looked.Load(); last != nil && time.Since(*last) < gap {
		return l.Now()
	}
	defer func() { l.looked.Store(new(time.Now())) }() // From its end, as a look at many files can outlast the gap.
	return l.Refresh()
}

func (l *Live) advance(files map[string]content) {
	old := l.Now()
	config := old.next(files, l.checks)
	if key := l.needsRestart(config.Settings); key != "" && config.Problems[SettingsFile] == nil {
		config.Problems[SettingsFile] = config.Source.Errorf(key, "the change to %s takes effect when the hub next starts", key)
	}
	l.now.Store(config)
	close(old.replaced)
	l.report(config, old.Faults())
}

func (l *Live) needsRestart(s *Settings) (key string) {
	switch {
	case s.HTTP != l.started.HTTP:
		return "http"
	case s.PlainHTTP != l.started.PlainHTTP:
		return "plain_http"
	case s.HTTPS.Listen != l.started.HTTPS.Listen:
		return "https.listen"
	case s.QUIC != l.started.QUIC:
		return "quic"
	case s.Limits.PluginMemory != l.started.Limits.PluginMemory:
		return "limits.plugin_memory"
	case s.Limits.PluginCalls != l.started.Limits.PluginCalls:
		return "limits.plugin_calls"
	}
	return ""
}

func (l *Live) report(config *Config, reported []string) {
	for _, fault := range config.Faults() {
		if !slices.Contains(reported, fault) {
			l.log.Warn(fault)
		}
	}
}

// Watch refreshes after each edit, until stop is called.
func (l *Live) Watch() (stop func()) { return background.Start(l.watch) }

func (l *Live) watch(ctx context.Context) {
	err := OnSave(ctx, func(string) bool { return true }, func(watcher *fsnotify.Watcher) error {
		for _, dir := range []string{"", AgentsDir, WorkflowsDir} {
			_ = watcher.Add(l.home.Path(dir)) // Adding each time picks up a folder that is new, or was replaced.
		}
		l.refreshing.Lock()
		l.files = reader{} // A copy can keep a file's size and date.
		l.refreshing.Unlock()
		l.Refresh()
		return nil
	})
	if err != nil {
		l.log.Warn("edits will be noticed only by the next command", "error", err)
	}
}
