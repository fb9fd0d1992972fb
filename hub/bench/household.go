package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/plugin"
)

// estate is what all households share.
type estate struct {
	program
	scratch, kept string
	model         *modeltest.Server
	plugin        plugin.Upload
}

func openEstate(ctx context.Context, o options, scratch string) (*estate, error) {
	p, err := findProgram(ctx, o.program, scratch)
	upload, uploadErr := site{built: filepath.Join(scratch, "built")}.upload(ctx)
	if err := cmp.Or(err, uploadErr); err != nil {
		return nil, err
	}
	return &estate{p, scratch, cmp.Or(o.homes, filepath.Join(scratch, "kept")), modeltest.Start(play), upload}, nil
}

// household is a hub of the built program with its peer, each in a folder of its name.
type household struct {
	*estate
	pair
	dir string
	// facts name what the home was filled with, and where its hubs take peers.
	facts map[string]string
	// stranger is a third hub, once one is wanted.
	stranger *child
	errands  atomic.Int64
}

// factsFile is written last, so a folder that has it is whole.
const factsFile = "facts.json"

// settle serves a copy of the home of a scale, which it first fills if none is kept. So no run sees what another has written.
func (e *estate) settle(ctx context.Context, scale float64) (*household, error) {
	name := fmt.Sprint("scale-", scale)
	original, h := filepath.Join(e.kept, name), &household{estate: e, dir: filepath.Join(e.scratch, name)}
	if _, err := os.Stat(original); errors.Is(err, fs.ErrNotExist) {
		if err := e.furnish(ctx, original, scale); err != nil {
			return nil, errors.Join(fmt.Errorf("filling a home of scale %g: %w", scale, err), os.RemoveAll(original))
		}
	}
	facts, err := os.ReadFile(filepath.Join(original, factsFile))
	if err != nil {
		return nil, fmt.Errorf("%s is not a filled home, so remove it: %w", original, err)
	}
	if err = cmp.Or(json.Unmarshal(facts, &h.facts), os.CopyFS(h.dir, os.DirFS(original))); err == nil {
		err = h.open(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, h.close())
	}
	return h, nil
}

func (e *estate) furnish(ctx context.Context, dir string, scale float64) error {
	h := &household{estate: e, dir: dir, facts: map[string]string{}}
	err := cmp.Or(os.CopyFS(h.home("speaker"), homeFiles), os.CopyFS(h.home("listener"), homeFiles))
	if err == nil {
		err = h.open(ctx)
	}
	if err == nil {
		err = h.fill(ctx, scale)
	}
	if err := errors.Join(err, h.close()); err != nil {
		return err
	}
	facts, _ := json.Marshal(h.facts) // It is only strings.
	return os.WriteFile(filepath.Join(dir, factsFile), facts, 0o600)
}

func (h *household) home(name string) string { return filepath.Join(h.dir, name) }

func (h *household) open(ctx context.Context) (err error) {
	if err = cmp.Or(h.findPort("speaker"), h.findPort("listener")); err == nil {
		err = h.useModel(h.model.URL)
	}
	if err == nil {
		h.listener, err = h.serve(ctx, h.home("listener"))
	}
	if err == nil {
		h.speaker, err = h.serve(ctx, h.home("speaker"))
	}
	return err
}

// findPort gives a hub a free port or checks the one that it had, since with no discovery its peer looks for it only there.
func (h *household) findPort(name string) error {
	socket, err := net.ListenPacket("udp", cmp.Or(h.facts[name+"Port"], "127.0.0.1:0"))
	if err != nil {
		return fmt.Errorf("the port of %s is taken, so try again or remove the kept home: %w", name, err)
	}
	h.facts[name+"Port"] = socket.LocalAddr().String()
	return socket.Close()
}

func (h *household) useModel(url string) error {
	return cmp.Or(h.configure("speaker", url), h.configure("listener", url))
}

func (h *household) configure(name, modelURL string) error {
	settings := fmt.Sprintf(hubSettings, name, modelURL)
	if port := h.facts[name+"Port"]; port != "" {
		settings = strings.Replace(settings, "quic: 127.0.0.1:0", "quic: "+port, 1)
	}
	return cmp.Or(os.MkdirAll(h.home(name), 0o700), os.WriteFile(filepath.Join(h.home(name), config.SettingsFile), []byte(settings), 0o600))
}

// stopHub stops the hub that is measured, if it runs.
func (h *household) stopHub() (err error) {
	if h.speaker != nil {
		err, h.speaker = h.speaker.stop(), nil
	}
	return err
}

func (h *household) close() (err error) {
	if h.stranger != nil {
		err = h.stranger.stop()
	}
	return errors.Join(err, h.stop())
}
