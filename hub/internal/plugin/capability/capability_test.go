package capability

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

// The flag -rapid.seed tries another.
func init() { _ = flag.Set("rapid.seed", "1") }

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func newSession(t *testing.T, settings string, grant Grant) *Session {
	home, quiet := config.Home(t.TempDir()), slog.New(slog.DiscardHandler)
	must(t, home.Make(), os.WriteFile(home.Path(config.SettingsFile), []byte(settings), 0o600))
	live, liveErr := config.Open(home, quiet)
	data, err := store.Open(home.Path(config.DataDir), quiet)
	must(t, liveErr, err)
	secrets, err := auth.OpenSecrets(data)
	must(t, err)
	hub := &Hub{Home: home, Cache: t.TempDir(), Config: live, Store: data, Secrets: secrets}
	s := hub.Session(t.Context(), &Holder{Name: "p", Space: "s", Grant: func() Grant { return grant }, Log: func(string) {}, Pace: NewPace()})
	t.Cleanup(func() { s.handles.closeAll(); hub.Close(); _ = data.Close() })
	return s
}

func TestWildcardLeadsOnlyToPublicAddresses(t *testing.T) {
	for want, addrs := range map[bool]string{
		true: "1.1.1.1 172.32.0.1 2606:4700::1 ::ffff:1.1.1.1 64:ff9b::101:101",
		false: "127.0.0.2 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001::1",
	} {
		for addr := range strings.FieldsSeq(addrs) {
			if public(netip.MustParseAddr(addr)) != want {
				t.Errorf("%s is public: want %v", addr, want)
			}
		}
	}
}

func TestHostMatchesByWholeLabelsAndItsPort(t *testing.T) {
	grant := Grant{HTTP: []string{"*.example.com", "api.test:8443", "::1"}}
	for origin, want := range map[config.Origin]string{
		{Name: "a.b.example.com"}: "*.example.com false", {Name: "example.com"}: " false", {Name: "badexample.com"}: " false",
		{Name: "example.com.evil"}: " false", {Name: "api.test", Port: "8443"}: "api.test:8443 true", {Name: "api.test", Port: "443"}: " false",
		{Name: "::1", Port: "80"}: "::1 true",
	} {
		if host, exact := grant.reaches(origin); fmt.Sprint(host, " ", exact) != want {
			t.Errorf("%+v: got %q, %v", origin, host, exact)
		}
	}
}

func TestGrantIsASet(t *testing.T) {
	items := rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "c"}))
	grants := rapid.Custom(func(t *rapid.T) Grant {
		slots := rapid.SampledFrom([]contract.Slot{{Origin: "https://a", Query: "k"}, {Origin: "https://b", Query: "k"}})
		return Grant{}.With(Grant{
			Files: items.Draw(t, ""), HTTP: items.Draw(t, ""), Events: items.Draw(t, ""), KV: config.Size(rapid.IntRange(0, 2).Draw(t, "")),
			Secrets: rapid.MapOf(rapid.SampledFrom([]string{"A", "B"}), slots).Draw(t, ""), Unconfined: rapid.Bool().Draw(t, ""),
		})
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := grants.Draw(t, "a"), grants.Draw(t, "b")
		before := a.Words()
		beyond := slices.DeleteFunc(a.Words(), func(line string) bool { return slices.Contains(b.Words(), line) })
		if !slices.Equal(a.Beyond(b).Words(), beyond) || len(b.Beyond(a.With(b)).Words()) > 0 || !slices.Equal(a.Words(), before) {
			t.Fatalf("beyond: %q; with: %q", a.Beyond(b).Words(), a.With(b).Words())
		}
	})
}

func TestProxyCarriesExactHostsAndNoPrivateAddressUnderAWildcard(t *testing.T) {
	var asked []string
	proxy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { asked = append(asked, r.URL.String()) }))
	defer proxy.Close()
	t.Setenv("NO_PROXY", "")
	t.Setenv("no_proxy", "")
	s := newSession(t, "proxy: "+proxy.URL, Grant{HTTP: []string{"intranet.test", "*"}})
	_, _, err := s.fetch(&contract.Request{Url: "http://Intranet.Test./a"})
	must(t, err)
	for _, url := range []string{"http://10.0.0.1/b", proxy.URL} {
		if _, _, err := s.fetch(&contract.Request{Url: url}); err == nil || !strings.Contains(err.Error(), "private address") {
			t.Errorf("%s: got %v", url, err)
		}
	}
	if !slices.Equal(asked, []string{"http://intranet.test/a"}) {
		t.Errorf("the proxy was asked for %q", asked)
	}
}

func TestDenialsAreJournalledWithoutFloodingTheJournal(t *testing.T) {
	s := newSession(t, "", Grant{})
	for range 1000 {
		if _, err := s.get("k"); err == nil {
			t.Fatal("kv is not granted")
		}
	}
	must(t, s.hub.Store.View(func(snapshot *store.Snapshot) error {
		acts := store.Decode[auth.Act](snapshot, auth.AuditStream)
		if len(acts) < 100 || len(acts) > 500 || acts[0].By+" "+acts[0].Action+" "+acts[0].Subject != "plugin p denied kv k" {
			t.Errorf("the journal has %d: %+v", len(acts), acts[0])
		}
		return nil
	}))
}

func TestNoGrantReachesTheHubsEnvironmentOrItsCompiledCode(t *testing.T) {
	s := newSession(t, "", Grant{Write: []string{"/"}})
	must(t, os.WriteFile(s.hub.Home.Path("files", "ok"), nil, 0o600))
	_, err := s.open(s.hub.Home.Path("files", "ok"))
	must(t, err)
	if _, err := s.open("/proc/self/environ"); err == nil {
		t.Error("the environment was opened")
	}
	if s.write(&contract.Pair{Name: s.hub.Cache + "/wasm/code"}, (*os.Root).Rename) == nil {
		t.Error("the cache was written to")
	}
}

func TestWriteKeepsAFilesModeAndLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	s := newSession(t, "", Grant{Write: []string{dir}})
	must(t, os.WriteFile(dir+"/own", nil, 0o600), os.WriteFile(dir+"/locked", []byte("old"), 0o400), s.write(&contract.Pair{Name: "own", Data: []byte("new")}, (*os.Root).Rename))
	info, err := os.Stat(dir + "/own")
	must(t, err)
	lockedErr := s.write(&contract.Pair{Name: "locked"}, (*os.Root).Rename)
	if entries, _ := os.ReadDir(dir); info.Mode() != 0o600 || info.Size() != 3 || lockedErr == nil || len(entries) != 2 {
		t.Errorf("got %v, %v, %v", info.Mode(), lockedErr, entries)
	}
}

func TestUpgradeFollowsWhatIsAskedAndKeepsWhereASecretWasMoved(t *testing.T) {
	asks := func(files, query string) contract.Capabilities {
		return contract.Capabilities{Files: files, Secrets: map[string]contract.Slot{"T": {Origin: "https://theirs", Query: query}}}
	}
	moved := Grant{Write: []string{"desk"}, Secrets: map[string]contract.Slot{"T": {Origin: "https://ours", Query: "k"}}}
	for want, after := range map[string]contract.Capabilities{
		`[read and change the files in desk have your secret T sent to https://ours, in the query key "key"]`: asks("write", "key"),
		`[read the files in desk have your secret T sent to https://ours, in the query key "k"]`:              asks("read", "k"),
		`[]`: {},
	} {
		if got := fmt.Sprint(moved.Upgraded(asks("write", "k"), after).Words()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEventsEndWithTheDaysQuota(t *testing.T) {
	s := newSession(t, "limits: {plugin_events: 1 KiB}", Grant{Events: []string{"a"}})
	event := &contract.Event{Topic: "a", Data: []byte(strings.Repeat("1", 200))}
	must(t, s.publish(event), s.publish(event))
	if err := s.publish(event); err == nil || !strings.Contains(err.Error(), "limits.plugin_events") {
		t.Errorf("got %v", err)
	}
}

func TestUpgradeNeverLowersAQuotaThatThePersonRaised(t *testing.T) {
	for _, c := range []struct {
		before, after string
		has, want     config.Size
	}{
		{"1 KiB", "2 KiB", 50 << 10, 50 << 10},
		{"2 KiB", "1 KiB", 50 << 10, 50 << 10},
		{"", "2 KiB", 50 << 10, 50 << 10},
		{"1 KiB", "99 KiB", 50 << 10, 99 << 10},
		{"2 KiB", "1 KiB", 2 << 10, 1 << 10},
		{"1 KiB", "1 KiB", 0, 0},
		{"1 KiB", "", 50 << 10, 0},
	} {
		if got := (Grant{KV: c.has}).Upgraded(contract.Capabilities{KV: c.before}, contract.Capabilities{KV: c.after}).KV; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
