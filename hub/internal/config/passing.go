package config

import "slices"

// Passing reports whether a name at the top of a home is of use only here and now, so that a copy of the home does without it.
func Passing(name string) bool { return slices.Contains([]string{CacheDir, lockFile, urlFile}, name) }
