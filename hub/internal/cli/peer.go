package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/peer"
)

func (a *app) peer() *cobra.Command {
	return group("peer", "Find, pair with and remove other hubs",
		remote(a, "nearby", "List the unpaired hubs on the local network", 0, get[[]peer.Nearby]("/nearby"), a.showNearby),
		a.peerInvite(),
		a.peerJoin(),
		a.peerConnect(),
		remote(a, "list", "List the peers and their public agents", 0, get[[]peer.Peer]("/peers"), a.showPeers),
		remote(a, "remove NAME", "Forget a peer, and end the conversations with it", 1, remove[peer.Peer]("/peers"),
			func(removed peer.Peer) { a.out.printf("Removed %s.\n", removed.Name) }))
}

func (a *app) peerInvite() *cobra.Command {
	var request api.Invite
	cmd := remote(a, "invite", "Make a code with which one hub can pair, within 15 minutes", 0,
		func(ctx context.Context, hub client.Client, _ []string) (peer.Invitation, error) {
			return client.Post[peer.Invitation](ctx, hub, "/peers/invite", request)
		},
		func(made peer.Invitation) {
			a.out.printf("%s\n", made.Code)
			a.progress.printf("\nThe code works once, until %s. On the other hub, run:\n  hubbub peer join %s\n",
				made.Expires.Local().Format("15:04"), made.Code)
			a.progress.printf("or, if the network blocks multicast:\n")
			for _, address := range made.Addresses {
				a.progress.printf("  hubbub peer join %s --addr %s\n", made.Code, address)
			}
		})
	cmd.Flags().StringVar(&request.Name, "name", "", "what this hub will call the joiner (default its own name)")
	return cmd
}

func (a *app) peerJoin() *cobra.Command {
	var request peer.Join
	cmd := remote(a, "join CODE", "Pair with the hub that made a code", 1,
		func(ctx context.Context, hub client.Client, args []string) (peer.Peer, error) {
			request.Code = args[0]
			return client.Post[peer.Peer](ctx, hub, "/peers/join", request)
		},
		func(joined peer.Peer) {
			a.out.printf("Paired with %s at %s.\n", joined.Name, joined.Address)
			if len(joined.Agents) > 0 {
				a.out.printf("Its public agents: %s\n", agentNames(joined))
			}
		})
	one := cmd.RunE // A code may be typed with spaces between its groups.
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 {
			args = []string{strings.Join(args, " ")}
		}
		return one(cmd, args)
	}
	cmd.Flags().StringVar(&request.Address, "addr", "", "the inviter's `HOST:PORT` (default every nearby hub)")
	cmd.Flags().StringVar(&request.Name, "name", "", "what this hub will call the inviter (default its own name)")
	return cmd
}

func (a *app) peerConnect() *cobra.Command {
	var request peer.Connect
	cmd := remote(a, "connect HUB", "Ask a nearby hub, or one at HOST:PORT, to pair, and print the code that its person must type", 1,
		func(ctx context.Context, hub client.Client, args []string) (peer.Invitation, error) {
			if request.Hub = args[0]; strings.Contains(args[0], ":") {
				request.Hub, request.Address = "", args[0]
			}
			return client.Post[peer.Invitation](ctx, hub, "/peers/connect", request)
		},
		func(made peer.Invitation) {
			a.out.printf("%s\n", made.Code)
			a.progress.printf("\nThe request is in their inbox until %s. Tell them the code; they answer with:\n  hubbub approval approve ID --code %s\n",
				made.Expires.Local().Format("15:04"), made.Code)
		})
	return withText(cmd, &request.Name, "name", "what this hub will call it (default its own name)")
}

func (a *app) showNearby(hubs []peer.Nearby) {
	table(a, hubs, "No unpaired hub is nearby. One that mDNS cannot see can still pair, by address.", "NAME ID ADDRESSES",
		func(hub peer.Nearby) []string {
			return []string{hub.Name, hub.ID, strings.Trim(fmt.Sprint(hub.Addrs), "[]")}
		})
}

func (a *app) showPeers(peers []peer.Peer) {
	table(a, peers, "No peers yet. Pair with one by `hubbub peer invite` or `hubbub peer join`.", "NAME ID ADDRESS AGENTS STATE",
		func(p peer.Peer) []string {
			state := "online"
			if !p.Online {
				state = strings.TrimSuffix("offline: "+p.Problem, ": ")
			}
			return []string{p.Name, p.ID, p.Address, agentNames(p), state}
		})
}

func agentNames(p peer.Peer) string {
	var names []string
	for _, agent := range p.Agents {
		names = append(names, agent.Name)
	}
	return commas(names)
}
