// Command bundled serves the bundled process plugin that its folder is named for, as a hub's executable does.
package main

import (
	"os"
	"path/filepath"

	"github.com/hubbub/hubbub/plugins"
	"github.com/hubbub/hubbub/sdk"
)

func main() { sdk.Serve(plugins.All[filepath.Base(filepath.Dir(os.Args[0]))]) }
