package config

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// folder is one whose files each describe a named thing.
type folder[T any] struct {
	dir, noun string
	describe  func(*T) (name string, source Source)
}

var (
	agents    = folder[Agent]{AgentsDir, "agent", func(a *Agent) (string, Source) { return a.Name, a.Source }}
	workflows = folder[Workflow]{WorkflowsDir, "workflow", func(w *Workflow) (string, Source) { return w.Name, w.Source }}
)

// load reads the folder's files into c. One with a problem keeps what it had in the last version.
func (f folder[T]) load(c, last *Config, loaded []*T, decode func(file string, text []byte) (*T, error), check func(*T) error) []*T {
	before := map[string]*T{}
	for _, one := range loaded {
		_, source := f.describe(one)
		before[source.File] = one
	}
	var known, added []*T
	for _, file := range c.filesIn(f.dir) {
		one, err := parse(c.files[file], func(text []byte) (*T, error) {
			if before[file] != nil && c.repeats(last, file) && c.repeats(last, SettingsFile) {
				return before[file], nil
			}
			return decode(file, text)
		}, check)
		if err != nil {
			c.Problems[file], one = err, before[file]
		}
		if before[file] != nil {
			known = append(known, one)
		} else if one != nil {
			added = append(added, one)
		}
	}
	return f.admit(c, append(known, added...))
}

// repeats reports whether a file is as it was in the last version, and loaded then.
func (c *Config) repeats(last *Config, file string) bool {
	return c.files[file] == last.files[file] && last.Problems[file] == nil
}

// filesIn names the files of a folder in order, or the folder itself if that cannot be read.
func (c *Config) filesIn(dir string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.files)), func(file string) bool { return file != dir && path.Dir(file) != dir })
}

// admit takes the first of each name, and sorts them by it. Those that were known come first, so a copy of a file never displaces its original.
func (f folder[T]) admit(c *Config, all []*T) (admitted []*T) {
	named := map[string]*T{}
	for _, one := range all {
		name, source := f.describe(one)
		if first, taken := named[strings.ToLower(name)]; taken {
			_, original := f.describe(first)
			c.Problems[source.File] = source.Errorf("name", "%s already has the name %q", original.File, name)
		} else {
			named[strings.ToLower(name)] = one
		}
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		admitted = append(admitted, named[name])
	}
	return admitted
}

// find looks a name up in any letter case. Failing that, it gives the fault of that name's file, or else a hint.
func (f folder[T]) find(c *Config, all []*T, typed string) (found *T, hint string, err error) {
	var names []string
	for _, one := range all {
		name, _ := f.describe(one)
		if names = append(names, name); strings.EqualFold(name, typed) {
			return one, "", nil
		}
	}
	for file, problem := range c.Problems {
		if path.Dir(file) == f.dir && strings.EqualFold(stem(file), typed) {
			return nil, "", refusal.Invalid.Errorf("the %s %s has not loaded: %v", f.noun, typed, problem)
		}
	}
	return nil, refusal.Hint(typed, slices.Values(names)), nil
}
