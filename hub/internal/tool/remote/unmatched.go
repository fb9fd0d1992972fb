package remote

import (
	"fmt"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// unmatched finishes the check that loading a file begins: a pattern under a server's prefix can be judged only once its tools are known.
func (s *Servers) unmatched() (problems []string) {
	var listed, unlisted []string
	for _, server := range s.named {
		if server.offers != nil {
			listed = append(listed, server.prefix)
		} else {
			unlisted = append(unlisted, server.prefix)
		}
	}
	files, names := s.config.Now(), slices.Concat(s.gate.Names(), tool.BuiltIn)
	check := func(in config.Source, path, pattern string) {
		if alone := (tool.Whitelist{pattern}); slices.ContainsFunc(listed, alone.MayAllow) {
			if _, err := alone.Check(names, unlisted); err != nil {
				problems = append(problems, in.Errorf(path, "%v", err).Error())
			}
		}
	}
	checkAll := func(in config.Source, path string, patterns []string) {
		for i, pattern := range patterns {
			check(in, fmt.Sprint(path, ".", i), pattern)
		}
	}
	for _, a := range files.Agents {
		checkAll(a.Source, "tools", a.Tools)
		if checkAll(a.Source, "unattended", a.Unattended); a.Public != nil {
			checkAll(a.Source, "public.tools", a.Public.Tools)
		}
	}
	for _, w := range files.Workflows {
		for i, step := range w.Steps {
			check(w.Source, fmt.Sprint("steps.", i, ".tool"), step.Tool)
			checkAll(w.Source, fmt.Sprint("steps.", i, ".tools"), step.Tools)
		}
	}
	return problems
}
