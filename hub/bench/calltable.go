package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed testdata/doors.txt
var doorTable string

// call is a line of the table of doors, whose head says how it is written.
type call struct {
	request, want string
	options       map[string]string
}

func parseCalls(table string) (all []call, err error) {
	for line := range strings.Lines(table) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		columns := strings.Split(line, " | ")
		c := call{request: strings.TrimSpace(columns[0]), options: map[string]string{}}
		for i, column := range columns[1:] {
			name, value, _ := strings.Cut(strings.TrimSpace(column), ": ")
			switch {
			case i == 0 && name != "left out":
				c.want = strings.TrimSpace(column)
			case value != "" && (name == strings.ToUpper(name[:1])+name[1:] || slices.Contains([]string{"left out", "note", "token", "agent", "stdin", "until", "hub"}, name)):
				c.options[name] = value
			default:
				return nil, fmt.Errorf("%s has the unknown option %q", c.request, column)
			}
		}
		if c.want == "" && !c.leftOut() {
			return nil, fmt.Errorf("%s names neither what its answer must have, nor why it is left out", c.request)
		}
		all = append(all, c)
	}
	return all, nil
}

func (c call) leftOut() bool { return c.options["left out"] != "" }

func (c call) kind() string {
	word, _, _ := strings.Cut(c.request, " ")
	return cmp.Or(map[string]string{"hubbub": "command", "tool": "MCP", "mcp": "MCP", "a2a": "A2A", "page": "page"}[word], "API")
}

// name is the request without its body.
func (c call) name() string {
	name := c.request
	if words := strings.Fields(name); c.kind() != "command" {
		name = strings.Join(words[:min(len(words), 2)], " ")
	}
	if note := c.options["note"]; note != "" {
		name += " (" + note + ")"
	}
	return name
}
