package version

import (
	"runtime/debug"
	"testing"
)

func TestEachKindOfBuildKnowsItsVersion(t *testing.T) {
	own := func(version string) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Path: module, Version: version}}
	}
	embedded := func(replace *debug.Module) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Path: "example.com/app", Version: "v9.0.0"}, Deps: []*debug.Module{
			{Path: "example.com/library", Version: "v8.0.0"}, {Path: module, Version: "v1.2.0", Replace: replace},
		}}
	}
	for name, c := range map[string]struct {
		release string
		build   *debug.BuildInfo
		want    string
	}{
		"a release":             {"v1.3.0", own("v1.2.0"), "1.3.0"},
		"go install":            {"", own("v1.2.0"), "1.2.0"},
		"a checkout":            {"", own("v1.2.1-0.20260102030405-abcdef123456+dirty"), "1.2.1-0.20260102030405-abcdef123456+dirty"},
		"go run":                {"", own("(devel)"), "devel"},
		"embedded":              {"", embedded(nil), "1.2.0"},
		"embedded from a clone": {"", embedded(&debug.Module{Path: "../hubbub"}), "devel"},
		"no build info":         {"", nil, "devel"},
	} {
		if got := of(c.release, c.build); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
