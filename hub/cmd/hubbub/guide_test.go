package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

// guide is the one page that is followed as an author does, with the toolchains.
const guide = "docs/writing-plugins.md"

func TestTheGuideWorksAsWritten(t *testing.T) {
	inGo, inRust, _ := strings.Cut(pages(t)[guide], "\n## Rust\n")
	dir := t.TempDir()
	for _, part := range []struct{ name, text, needs string }{{"go", inGo, "needs bash\n"}, {"rust", inRust, "needs bash\nneeds-rust\n"}} {
		steps := stepsOf(t, part.text)
		if !slices.ContainsFunc(steps, func(s step) bool { return strings.HasPrefix(s.command, "hubbub tool call") }) {
			t.Fatalf("the guide calls no plugin in %s", part.name)
		}
		must(t, os.WriteFile(filepath.Join(dir, part.name+".txtar"), scriptOf(t, steps, &txtar.Archive{Comment: []byte(part.needs)}), 0o600))
	}
	runAsAuthor(t, testscript.Params{Dir: dir})
}
