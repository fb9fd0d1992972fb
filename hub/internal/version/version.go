// Package version says which Hubbub this is. It reads only what the build has stamped.
package version

import (
	"runtime/debug"
	"strings"
	"sync"
)

const module = "github.com/hubbub/hubbub"

// release is set by the linker, for a release that no tag names.
var release string

// String gives a semantic version with no "v", or "devel" for a build that Go has stamped with none.
func String() string { return stamped() }

var stamped = sync.OnceValue(func() string {
	build, _ := debug.ReadBuildInfo()
	return of(release, build)
})

func of(release string, build *debug.BuildInfo) string {
	if release != "" {
		return strings.TrimPrefix(release, "v")
	} else if build == nil {
		return "devel"
	}
	for _, m := range append(build.Deps, &build.Main) { // A program that embeds the hub has a version of its own.
		if number, ok := strings.CutPrefix(m.Version, "v"); ok && m.Path == module && m.Replace == nil {
			return number
		}
	}
	return "devel"
}
