package main

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// doorWork streams through the hub's A2A door, and through a2a-go as it comes, to the same client.
func doorWork(size func(full, tiny int) int) []comparison {
	beside := func(work string, l load, merge bool) comparison {
		name := map[bool]string{false: "a2a-go, defaults", true: "the same, merged"}[merge]
		return comparison{
			beside: name, ours: l.through(overJSONRPC("hub", false)), peer: l.through(overJSONRPC("bare", merge)),
			goals: []goal{{"A2A door, " + work, tokenRate, 1}},
		}
	}
	// The peer copies the reply so far for each token, so its replies must be short.
	many := load{conversations: size(100, 2), tokens: size(200, 10), ends: true}
	paced := load{conversations: size(50, 2), tokens: size(100, 5), interval: time.Second / 50}
	long, short := load{conversations: size(10, 1), tokens: size(100_000, 100)}, load{conversations: size(100, 10), tokens: size(10_000, 10)}
	return []comparison{
		beside("1 reply of 1000 tokens", load{conversations: 1, tokens: size(1000, 10), ends: true}, false),
		beside("100 replies of 200", many, false),
		beside("the same, with our merging lent to the peer", many, true),
		{
			beside: "a2a-go, defaults", ours: paced.through(overJSONRPC("hub", false)), peer: paced.through(overJSONRPC("bare", false)),
			goals: []goal{{"A2A door, paced p99, 50 replies at 50/s", latency, 1}},
		},
		{ // As many tokens on both sides. The target allows a fifth more time.
			beside: "ours, of 10,000", ours: long.through(overJSONRPC("hub", false)), peer: short.through(overJSONRPC("hub", false)),
			goals: []goal{{"A2A door, replies of 100,000", tokenRate, 0.834}},
		},
	}
}

// serveBareA2A runs a2a-go with its defaults. Unlike a hub, it has no disk, no token and no guard.
func serveBareA2A(o order) (address, func() error, error) { //nolint:unparam // The roles share one signature.
	server := httptest.NewServer(a2asrv.NewJSONRPCHandler(a2asrv.NewHandler(relay(o.Model, o.Merge))))
	return address{URL: server.URL}, func() error { server.Close(); return nil }, nil
}

func overJSONRPC(role string, merge bool) startCarrier {
	return func(ctx context.Context, at site, modelURL string) (carrier, error) {
		server, err := startChild(ctx, role, order{Role: role, Home: filepath.Join(at.dir, role), Cache: at.cache, Model: modelURL, Merge: merge})
		if err != nil {
			return nil, err
		}
		client, err := a2aclient.NewFromEndpoints(ctx,
			[]*a2a.AgentInterface{a2a.NewAgentInterface(server.URL+"/a2a/rep", a2a.TransportProtocolJSONRPC)},
			a2aclient.WithJSONRPCTransport(&http.Client{Transport: bearer(server.Token)}))
		if err != nil {
			return nil, errors.Join(err, server.stop())
		}
		return a2aLink{server, client}, nil
	}
}

type bearer string

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(request)
}
