package cli

import (
	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/api"
)

func (a *app) status() *cobra.Command {
	return remote(a, "status", "Describe the running hub", 0, get[api.Status]("/status"), func(s api.Status) {
		a.out.printf("Name       %s\nID         %s\nQUIC       %s\nDiscovery  %s\nPeers      %d, of which %d online\n",
			s.Name, s.ID, s.QUIC, s.Discovery, s.Peers, s.Online)
		for _, problem := range s.Problems {
			a.out.printf("Problem    %s\n", problem)
		}
	})
}
