package api

import (
	"cmp"
	"context"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/peer"
)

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
