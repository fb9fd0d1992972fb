package cli

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/document"
)

func (d *docs) share() *cobra.Command {
	var configs []string
	cmd := ofProject(d, "share PROJECT PEER", "Offer a peer a project's published documents, as they are now and from now on", 2, func(s shelf, path string, args []string) (document.Share, error) {
		return client.Post[document.Share](s.ctx, s.hub, path+"/shares", api.NewShare{Peer: args[0], Configs: configs})
	}, func(s document.Share) {
		d.showShare(s)
		d.out.printf("Its configs that go too: %s.\n", cmp.Or(commas(s.Configs), "none"))
		d.progress.printf("`hubbub doc shares` lists what is left out.\n")
	})
	cmd.Long = cmd.Short + ".\n\nRun it again to change which configs go, or to try again what was left out."
	cmd.Flags().StringSliceVar(&configs, "config", nil, "the `variants` of config to send too: dev, test or prod (default none)")
	return cmd
}

func (d *docs) unshare() *cobra.Command {
	return ofProject(d, "unshare PROJECT PEER", "Stop the flow to a peer, or from one. The receiver keeps what it has", 2, func(s shelf, path string, args []string) (document.Share, error) {
		return client.Call[document.Share](s.ctx, s.hub, http.MethodDelete, path+client.Path("shares", args[0]), nil)
	}, d.showShare)
}

func (d *docs) shares() *cobra.Command {
	return listing(d.app, d.withRunning, "shares", "List what is shared with peers, and by them, newest first", "/shares", d.showShares)
}

func (d *docs) showShare(s document.Share) {
	d.out.printf("%s\n", map[string]string{
		document.Offered: s.Name + " is offered to " + s.Peer + ", whose person accepts it in their inbox.",
		document.Active:  s.Name + " is shared with " + s.Peer + ".",
		document.Ended:   "Nothing more of " + s.Name + " passes between this hub and " + s.Peer + ".",
	}[s.State])
}

func (d *docs) showShares(shares []document.Share) {
	table(d.app, shares, "Nothing is shared.", "PROJECT PEER STATE CONFIGS NOTE", func(s document.Share) []string {
		return []string{s.Name, map[bool]string{true: "to ", false: "from "}[s.Outgoing] + s.Peer, s.State, commas(s.Configs), s.Note}
	})
	for _, s := range shares {
		var lines []string
		for _, unsent := range s.LeftOut {
			lines = append(lines, fmt.Sprintf("%s/%s, version %d: %s", s.Name, unsent.Document, unsent.Version, unsent.Why))
		}
		if s.State == document.Active {
			d.out.list("Not sent to "+s.Peer, lines, "")
		}
	}
}
