package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
)

// quietApp is a command on a new home, whatever the environment names.
func quietApp(t *testing.T) (a *app, home config.Home, progress *strings.Builder) {
	t.Setenv("HUBBUB_URL", "")
	t.Setenv("HUBBUB_TOKEN", "")
	home, progress = config.Home(t.TempDir()), new(strings.Builder)
	return &app{homeFlag: string(home), out: &terminal{w: io.Discard}, progress: &terminal{w: progress}}, home, progress
}

// askLogin lists the secrets by way of a login.
func askLogin(t *testing.T, login savedLogin) error {
	a, home, _ := quietApp(t)
	saved, _ := json.Marshal(login)
	if err := os.WriteFile(home.Path(config.LoginFile), saved, 0o600); err != nil {
		t.Fatal(err)
	}
	reached, err := a.connect()
	if err == nil {
		_, err = client.Get[any](t.Context(), reached, "/secrets")
	}
	return err
}

func TestAnotherProgramOnTheHubsPortIsNotSentTheToken(t *testing.T) {
	heard := make(chan string, 2)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		heard <- r.Header.Get("Authorization")
		_, _ = w.Write([]byte("[]"))
	}))
	defer other.Close()
	login := savedLogin{URL: other.URL, Token: "hubbub_mine"}
	if err := askLogin(t, login); err == nil || !strings.Contains(err.Error(), "another program has its port") || len(heard) > 0 {
		t.Fatalf("got %v, after %d requests", err, len(heard))
	}
	login.Plain = true
	if err := askLogin(t, login); err != nil || <-heard != "Bearer hubbub_mine" {
		t.Errorf("with --plain-http: %v", err)
	}
}

func TestAForwardedPortReachesTheHubAndReadsNothing(t *testing.T) {
	opened, err := hub.Open(hub.Config{Home: t.TempDir(), Brief: true, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	port, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer port.Close()
	passed := make(chan string, 1)
	go func() {
		var seen bytes.Buffer
		defer func() { passed <- seen.String() }()
		from, err := port.Accept()
		if err != nil {
			return
		}
		defer from.Close()
		to, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(opened.URL(), "http://"))
		if err != nil {
			return
		}
		defer to.Close()
		go func() { _, _ = io.Copy(from, to) }()
		_, _ = io.Copy(io.MultiWriter(&seen, to), from)
	}()
	if err := askLogin(t, savedLogin{URL: "http://" + port.Addr().String(), Token: opened.Token()}); err != nil {
		t.Fatal(err)
	}
	if seen := <-passed; seen == "" || strings.Contains(seen, opened.Token()) || strings.Contains(seen, "/secrets") {
		t.Errorf("it passed on %q", seen)
	}
}

func TestAPathThatIsNotTheHubsIsNotDroppedInSilence(t *testing.T) {
	const root = "https://hub.example.com"
	for _, path := range []string{"", "/", "/#code", "/mcp", "/api/", "/a2a/rep", "/conversations/12ab?cursor=3"} {
		if got, err := hubAddress(root+path, false, ""); got != root {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
	for _, path := range []string{"/hubbub", "/hubbub/mcp", "/apis"} {
		if got, err := hubAddress(root+path, false, ""); err == nil || !strings.Contains(err.Error(), "under a path") {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
}
