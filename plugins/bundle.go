// Package plugins holds the bundled process plugins. They are linked into the
// hub's executable, which runs each as a child of itself.
package plugins

import (
	"embed"

	"github.com/hubbub/hubbub/plugins/chainwatch"
	"github.com/hubbub/hubbub/plugins/digest"
	"github.com/hubbub/hubbub/plugins/negotiator"
	"github.com/hubbub/hubbub/sdk"
)

// Manifests holds NAME/plugin.yaml for each plugin.
//
//go:embed */plugin.yaml
var Manifests embed.FS

// All is keyed by the name in each one's manifest.
var All = map[string]sdk.Plugin{"chainwatch": chainwatch.Plugin, "digest": digest.Plugin, "negotiator": negotiator.Plugin}
