package api

import (
	"cmp"
	"context"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/doctor"
	"github.com/hubbub/hubbub/hub/internal/peer"
)

func (p Parts) routes(r router) {
	p.pluginRoutes(r)
	p.setupRoutes(r)
	p.backupRoutes(r)
	read(r, "/agents", "List the local agents", p.Agents.Agents)
	paged(r, "/audit", "List who has approved, granted, paired and changed what, newest first", p.Tokens.Trail)
	route(r, "POST /doctor", "Look for the usual troubles. It calls each model", p.examine)
	if p.Memories != nil {
		p.memoryRoutes(r)
	}
	if p.Peers == nil {
		return
	}
	read(r, "/status", "Describe this hub", p.Status)
	p.peerRoutes(r)
	p.conversationRoutes(r)
	p.inboxRoutes(r)
	p.chatRoutes(r)
	p.loungeRoutes(r)
	p.workflowRoutes(r)
	p.spaceRoutes(r)
	p.documentRoutes(r)
	p.tokenRoutes(r)
}

// Status describes a hub.
type Status struct {
	Name      string   `json:"name"`
	ID        string   `json:"id"`
	QUIC      string   `json:"quic" doc:"Where it takes peers"`
	Discovery string   `json:"discovery" enum:"visible,hidden,off"`
	Peers     int      `json:"peers"`
	Online    int      `json:"online" doc:"How many of its peers are"`
	Problems  []string `json:"problems" doc:"Faults in its files, its MCP servers and its agents' memory, and why discovery is not working"`
}

// Status describes the hub.
func (p Parts) Status(who auth.Caller) (Status, error) {
	peers, err := p.Peers.List(who)
	if err != nil {
		return Status{}, err
	}
	files := p.Config.Refresh()
	status := Status{
		Name: files.Name, ID: p.Peers.ID(), QUIC: p.Peers.Addr().String(), Discovery: files.Discovery, Peers: len(peers),
		Problems: p.faults(files),
	}
	for _, listed := range peers {
		if listed.Online {
			status.Online++
		}
	}
	if err := p.Peers.DiscoveryFault(); err != nil {
		status.Problems = append(status.Problems, err.Error())
	}
	return status, nil
}

func (p Parts) faults(files *config.Config) []string {
	faults := append(files.Faults(), slices.Concat(p.Tools.Clashes(), p.Servers.Problems())...)
	if p.Memories != nil {
		return append(faults, p.Memories.Problems()...)
	}
	return faults
}

func (p Parts) examine(ctx context.Context, who auth.Caller, _ *struct{}) ([]doctor.Finding, error) {
	patient := doctor.Patient{Setup: p.Setup, Peers: p.Peers, Faults: p.faults(p.Config.Refresh())}
	if p.Peers == nil && who.May(auth.Admin) == nil {
		if err := tryPorts(p.Plugins.Home, p.Config); err != nil {
			patient.Faults = append(patient.Faults, err.Error())
		}
	}
	return patient.Examine(ctx, who)
}

// Invite asks for a pairing code.
type Invite struct {
	Name string `json:"name,omitempty" doc:"What this hub will call the joiner. By default, its own name"`
}

func (p Parts) peerRoutes(r router) {
	read(r, "/nearby", "List the unpaired hubs on the local network", p.Peers.Nearby)
	read(r, "/peers", "List the peers and their public agents", p.Peers.List)
	route(r, "POST /peers/invite", "Make a pairing code", func(_ context.Context, who auth.Caller, in *body[*Invite]) (peer.Invitation, error) {
		return p.Peers.Invite(who, cmp.Or(in.Body, &Invite{}).Name)
	})
	route(r, "POST /peers/join", "Pair by a code", func(ctx context.Context, who auth.Caller, in *body[peer.Join]) (peer.Peer, error) {
		return p.Peers.Join(ctx, who, in.Body)
	})
	route(r, "POST /peers/connect", "Ask a hub's person to pair, and make the code that they must type",
		func(ctx context.Context, who auth.Caller, in *body[peer.Connect]) (peer.Invitation, error) {
			return p.Peers.Connect(ctx, who, in.Body)
		})
	onName(r, "DELETE /peers/{name}", "Remove a peer", p.Peers.Remove)
}

func (p Parts) inboxRoutes(r router) {
	paged(r, "/approvals", "List what waits for a person, newest first", p.Inbox.List)
	withID(r, "GET /approvals/{id}", "Show a question", p.Inbox.Show)
	for verb, yes := range map[string]bool{"approve": true, "reject": false} {
		route(r, "POST /approvals/{id}/"+verb, "Answer a question: "+verb,
			func(ctx context.Context, who auth.Caller, in *withBody[approval.Answer]) (approval.Approval, error) {
				return p.Inbox.Decide(ctx, who, in.ID, yes, in.body())
			})
	}
}
