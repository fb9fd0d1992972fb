// Package all lists the plugins in the bundled module.
package all

import (
	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/code"
	"github.com/hubbub/hubbub/wasm-tools/fetch"
	"github.com/hubbub/hubbub/wasm-tools/files"
	"github.com/hubbub/hubbub/wasm-tools/procurement"
	"github.com/hubbub/hubbub/wasm-tools/table"
	"github.com/hubbub/hubbub/wasm-tools/web3"
)

// Plugins is keyed by the name in each one's manifest.
var Plugins = map[string]sdk.Plugin{
	"code": code.Plugin, "fetch": fetch.Plugin, "files": files.Plugin, "procurement": procurement.Plugin, "table": table.Plugin, "web3": web3.Plugin,
}
