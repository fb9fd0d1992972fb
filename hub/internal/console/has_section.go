package console

import "slices"

// HasSection reports whether the addresses of some of the console's pages start with a name.
func HasSection(name string) bool {
	return slices.ContainsFunc(sections(), func(s section) bool { return s.name == name })
}
