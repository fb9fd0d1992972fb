package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// `just soak` runs it at its full size.
func TestSmallSoakPasses(t *testing.T) {
	const probe = "ip link add probe type bridge && nft add table bridge probe"
	if runtime.GOOS != "linux" || exec.Command("unshare", "--map-root-user", "--net", "sh", "-c", probe).Run() != nil {
		missing(t, "user and network namespaces, by unshare, ip and nft")
	}
	soak := exec.CommandContext(t.Context(), "go", "run", "../../soak", "--program", filepath.Join(os.Getenv(binVariable), "hubbub"),
		"--hubs", "3", "--time", "10s", "--pace", "300ms", "--patience", "2m")
	soak.Stdout, soak.Stderr = t.Output(), t.Output()
	must(t, soak.Run())
}
