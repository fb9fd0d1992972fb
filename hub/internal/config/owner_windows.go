package config

// On Windows a new file takes its rights from its folder.
func (Home) checkOwner() error { return nil }
