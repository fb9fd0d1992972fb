package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/version"
	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/wire"
)

// offerVersion adds --version. Cobra's own knows nothing of --json.
func (a *app) offerVersion(root *cobra.Command) {
	asked, otherwise := root.Flags().Bool("version", false, "print the version, and those of the formats that it knows"), root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !*asked {
			return otherwise(cmd, args)
		}
		v := struct {
			Version  string `json:"version"`
			Store    int    `json:"store_format"`
			Protocol string `json:"protocol"`
			Contract int    `json:"plugin_contract"`
			Go       string `json:"go"`
			Platform string `json:"platform"`
		}{version.String(), store.Format, wire.ALPN, contract.Version, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
		return a.print(v, func() {
			a.out.printf("hubbub %s (store format %d, protocol %s, plugin contract %d; %s %s)\n", v.Version, v.Store, v.Protocol, v.Contract, v.Go, v.Platform)
		})
	}
}
