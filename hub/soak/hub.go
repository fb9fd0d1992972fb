package main

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

//go:embed home
var home embed.FS

// hub is a process on a machine of its own, with its model.
type hub struct {
	*machine
	client.Client
	name, home string
	host       int  // the last byte of its address
	steady     bool // It is never killed, so a leak would show.
	model      *modeltest.Server
	pid        int
	kill       func()

	peers   []*hub
	readers []*hub // the peers with whom its project is shared
	project string
	ledger  ledger
}

func names(hubs []*hub) (all []string) {
	for _, h := range hubs {
		all = append(all, h.name)
	}
	return all
}

func (h *hub) peer(name string) *hub { return h.peers[slices.Index(names(h.peers), name)] }

// furnish writes the home. All hubs have one port, so the address on loopback tells them apart.
func (h *hub) furnish() error {
	h.do(func() { h.model = modeltest.Start(answer) })
	address := fmt.Sprintf("127.0.0.%d:10086", h.host)
	h.URL = "http://" + address
	files, _ := fs.Sub(home, "home")
	write := func(name, format string, values ...any) error {
		return os.WriteFile(filepath.Join(h.home, name), fmt.Appendf(nil, format, values...), 0o600)
	}
	return cmp.Or(os.CopyFS(h.home, files),
		write("hubbub.yaml", "{name: %s, http: '%s', notify: {desktop: false}, models: {default: {url: '%s', model: m}}}", h.name, address, h.model.URL),
		write("agents/rep.yaml", "public: {auto_accept: [%s]}", strings.Join(names(h.peers), ", ")))
}

// start does not wait until the hub is up, so the next kill can fall into its recovery. Any other end than a kill goes to died.
func (h *hub) start(died func(error)) error {
	log, err := os.OpenFile(h.home+".log", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	life, kill := context.WithCancel(context.Background())
	cmd, gone := exec.CommandContext(life, *program, "serve", "--home", h.home), make(chan struct{})
	cmd.Stderr, cmd.SysProcAttr = log, diesWithUs
	if h.do(func() { err = cmd.Start() }); err != nil {
		kill()
		return err
	}
	h.pid, h.kill = cmd.Process.Pid, func() { kill(); <-gone }
	go func() {
		defer close(gone)
		if end := cmd.Wait(); life.Err() == nil {
			text, _ := os.ReadFile(log.Name())
			died(fmt.Errorf("%s has ended by itself (%w):\n%s", h.name, end, text[max(0, len(text)-4000):]))
		}
	}()
	return nil
}

func (h *hub) signIn() error {
	token, err := os.ReadFile(filepath.Join(h.home, "admin-token"))
	h.Token = strings.TrimSpace(string(token))
	return err
}

// move gives the machine another address, in place of the one that it had.
func (h *hub) move(host int) error {
	h.host = host
	return h.ip("address flush dev eth0 scope global", fmt.Sprintf("address add 10.77.0.%d/24 dev eth0", host))
}

var loggedError = regexp.MustCompile(`.* level=ERROR .*`)

// complaint gives the first error that the hub has logged.
func (h *hub) complaint() error {
	text, _ := os.ReadFile(h.home + ".log") // One that never started has none.
	if lines := loggedError.FindAll(text, -1); lines != nil {
		return fmt.Errorf("%s has logged %d errors, from %s", h.name, len(lines), lines[0])
	}
	return nil
}

// errRefused is a refusal of a raw request.
var errRefused = errors.New("refused")

// raw makes a request that the command's client has no way to make.
func (h *hub) raw(ctx context.Context, method, path, body string, header http.Header) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, h.URL+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	header.Set("Authorization", "Bearer "+h.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s is %w: %s", path, errRefused, text)
	}
	return text, err
}
