// Package conformance checks a running hub against the rules of protocol/SPEC.md.
// Its cases are data, and it knows a hub only by the wire and the HTTP API.
package conformance

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/goccy/go-yaml"
)

//go:embed cases/*.yaml *.yaml probe/plugin.yaml
var files embed.FS

// Case checks one rule, or a clause of it.
type Case struct {
	Rule string `yaml:"rule"`
	Name string `yaml:"name"`
	// Capped asks for a hub that lets a peer have 2 conversations and 64 KiB.
	Capped bool `yaml:"capped"`
	// Only names the one runtime in which a plugin case has a meaning.
	Only string `yaml:"only"`
	// Confined asks for a system that can confine a process.
	Confined bool `yaml:"confined"`
	// Changes says that the probe must be installed anew afterwards.
	Changes bool `yaml:"changes"`
	// Slow says that it waits for minutes.
	Slow bool `yaml:"slow"`

	note  *string // takes its Result's
	steps []map[string]any
	each  any
}

func (c Case) String() string { return c.Rule + " " + c.Name }

func (c Case) uses(verb string) bool {
	return slices.ContainsFunc(c.steps, func(step map[string]any) bool { return step[verb] != nil })
}

func (c Case) floods() bool { return c.uses("flood") || c.uses("handshakes") }

// Cases gives every case of the wire, in the order in which they are to be run, one at a time.
func Cases() ([]Case, error) { return loadCases("cases/*.yaml") }

// PluginCases gives every case for Stage.Run.
func PluginCases() ([]Case, error) { return loadCases("plugins.yaml") }

func loadPreludes() (preludes map[string][]map[string]any, err error) {
	err = load("preludes.yaml", &preludes)
	return preludes, err
}

func loadCases(pattern string) (cases []Case, err error) {
	preludes, err := loadPreludes()
	if err != nil {
		return nil, err
	}
	paths, err := fs.Glob(files, pattern)
	for _, path := range paths {
		var written []struct {
			Case  `yaml:",inline"`
			Each  yaml.MapSlice    `yaml:"each"`
			Steps []map[string]any `yaml:"steps"`
		}
		if err := load(path, &written); err != nil {
			return nil, err
		}
		for _, w := range written {
			if w.steps, err = inline(w.Steps, preludes); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", path, w.Name, err)
			}
			cases = append(cases, w.variants(w.Each)...)
		}
	}
	return cases, err
}

func (c Case) variants(each yaml.MapSlice) (cases []Case) {
	if each == nil {
		return []Case{c}
	}
	for _, item := range each {
		variant := c
		variant.Name, variant.each = fmt.Sprint(c.Name, ": ", item.Key), item.Value
		cases = append(cases, variant)
	}
	return cases
}

// inline puts a prelude's steps in the place of each step that names it.
func inline(steps []map[string]any, preludes map[string][]map[string]any) (all []map[string]any, err error) {
	for _, step := range steps {
		more := []map[string]any{step}
		if name, ok := step["given"].(string); ok {
			if more, err = inline(preludes[name], preludes); err != nil {
				return nil, fmt.Errorf("given %s: %w", name, err)
			}
		}
		all = append(all, more...)
	}
	if all == nil {
		return nil, errors.New("there are no steps")
	}
	return all, nil
}

func load(path string, into any) error {
	text, err := files.ReadFile(path)
	if err == nil {
		err = yaml.UnmarshalWithOptions(text, into, yaml.Strict())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
