package conformance

import "context"

// folder is a plugin that is under test.
type folder struct{}

// folderVerbs are the steps of its cases.
var folderVerbs = map[string]func(*run, context.Context, step) error{}

// Folder gives the cases for a plugin.
func Folder(context.Context, string) (Suite, error) { return Suite{}, nil }
