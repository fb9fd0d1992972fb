package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"path/filepath"

	"github.com/hubbub/hubbub/hub/bench/shout"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/contract"
)

// upload is the tool as a plugin with the defaults, and so a fresh instance for each call.
func (at site) upload(ctx context.Context) (plugin.Upload, error) {
	manifest := []byte("name: shouter\nversion: 1.0.0\ndescription: Shouts.\ncontract: 1\nruntime: wasm\n")
	code, err := at.module(ctx, "hubbub")
	return plugin.Upload{Manifest: manifest, Artifact: code, Consent: contract.Digest(manifest, code)}, err
}

// throughGate wires the gate as a hub does: each call is checked against its
// schema, and it and its result are each synced to the journal.
func throughGate(ctx context.Context, at site) (served, error) {
	log := slog.New(slog.DiscardHandler)
	upload, uploadErr := at.upload(ctx)
	home, err := config.FindHome(at.dir)
	if err := errors.Join(uploadErr, err); err != nil {
		return served{}, err
	}
	reach := &capability.Hub{Home: home, Cache: at.built}
	if reach.Config, err = config.Open(home, log); err != nil {
		return served{}, err
	}
	if reach.Store, err = store.Open(home.Path(config.DataDir), log); err != nil {
		return served{}, err
	}
	gate := tool.NewGate(reach.Store, reach.Config)
	var plugins *plugin.Host
	if reach.Secrets, err = auth.OpenSecrets(reach.Store); err == nil {
		plugins, err = plugin.Open(reach, log, func(_ plugin.Catalog, tools []tool.Tool) { gate.Supply("plugins", tools) })
	}
	if err != nil {
		return served{}, errors.Join(err, reach.Store.Close())
	}
	stop := func() error { plugins.Close(); return reach.Store.Close() }
	if _, err := plugins.Install(ctx, auth.Owner, upload); err != nil {
		return served{}, errors.Join(err, stop())
	}
	return served{func(ctx context.Context, arguments []byte) ([]byte, error) {
		return gate.Try(ctx, auth.Owner, shout.Name, string(arguments))
	}, stop}, nil
}

// throughAPI calls a hub in another process, with a connection kept for each caller.
func throughAPI(ctx context.Context, at site) (served, error) {
	upload, err := at.upload(ctx)
	if err != nil {
		return served{}, err
	}
	h, err := startChild(ctx, "hub", order{Role: "hub", Home: filepath.Join(at.dir, "hub"), Cache: at.built, Model: "http://127.0.0.1:1"})
	if err != nil {
		return served{}, err
	}
	if _, err = h.api().Install(ctx, upload); err == nil {
		err = h.profile(at)
	}
	if err != nil {
		return served{}, errors.Join(err, h.stop())
	}
	connections := &http.Transport{MaxIdleConnsPerHost: 100}
	call := func(ctx context.Context, arguments []byte) ([]byte, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, h.URL+"/api/tools/"+shout.Name+"/call", bytes.NewReader(arguments))
		if err != nil {
			return nil, err
		}
		request.Header = http.Header{"Authorization": {"Bearer " + h.Token}, "Content-Type": {"application/json"}}
		response, err := connections.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		return io.ReadAll(response.Body) // A refusal is a wrong output.
	}
	return served{call, func() error { connections.CloseIdleConnections(); return h.stop() }}, nil
}
