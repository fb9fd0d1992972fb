package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// inventory asks the product what doors it has. Each is named as a request in the table starts.
func (h *household) inventory(ctx context.Context, table []call) ([]string, error) {
	e := h.errand(ctx)
	doors := slices.Concat(e.operations(), e.tools(), e.commands("hubbub"), e.pages(table))
	for method := range reflect.TypeFor[a2asrv.RequestHandler]().Methods() { // The door implements this.
		doors = append(doors, "a2a "+method.Name)
	}
	slices.Sort(doors)
	return slices.Compact(doors), e.err
}

func (e *errand) operations() (doors []string) {
	var described struct{ Paths map[string]map[string]any }
	e.fail(json.Unmarshal(e.do("GET /api/openapi.json"), &described))
	for path, methods := range described.Paths {
		for method := range methods {
			doors = append(doors, strings.ToUpper(method)+" "+path)
		}
	}
	return doors
}

func (e *errand) tools() (doors []string) {
	var listed struct {
		Result struct{ Tools []struct{ Name string } }
	}
	e.fail(json.Unmarshal(e.do("mcp tools/list {}"), &listed))
	for _, t := range listed.Result.Tools {
		doors = append(doors, "tool "+t.Name)
	}
	return doors
}

// commands gives those under one, or itself if it has none.
func (e *errand) commands(command string) (doors []string) {
	_, listed, isGroup := strings.Cut(string(e.do(command+" --help")), "Available Commands:\n")
	if !isGroup {
		return []string{command}
	}
	listed, _, _ = strings.Cut(listed, "\n\n")
	for line := range strings.Lines(listed) {
		doors = append(doors, e.commands(command+" "+strings.Fields(line)[0])...)
	}
	return doors
}

var pageLink = regexp.MustCompile(`<a [^>]*href="(/\w*)(/?)`)

// pages gives those to which the table's pages link, which takes in the menu.
func (e *errand) pages(table []call) (doors []string) {
	for _, c := range table {
		if c.kind() != "page" || c.leftOut() {
			continue
		}
		for _, link := range pageLink.FindAllStringSubmatch(string(e.do(c.request)), -1) {
			doors = append(doors, "page "+link[1]+strings.Replace(link[2], "/", "/{item...}", 1))
		}
	}
	return doors
}

var wildcard = regexp.MustCompile(`\{\w+\}`)

// audit fails for a door that the table lacks, and for a reason that the product has outlived.
func audit(doors []string, table []call) (err error) {
	patterns := map[string]*regexp.Regexp{}
	for _, door := range doors {
		pattern := wildcard.ReplaceAllString(strings.Replace(door, "{item...}", `[^ ?]+`, 1), `[^/ ?]+`)
		patterns[door] = regexp.MustCompile("^" + pattern + "($|[ ?])")
	}
	// A request goes through the door that spells out the most of it.
	doors = slices.SortedStableFunc(slices.Values(doors), func(a, b string) int { return strings.Count(a, "{") - strings.Count(b, "{") })
	covered := map[string]bool{}
	for _, c := range table {
		if i := slices.IndexFunc(doors, func(door string) bool { return patterns[door].MatchString(c.request) }); i >= 0 {
			covered[doors[i]] = true
		} else if c.leftOut() {
			err = errors.Join(err, fmt.Errorf("there is no %s to leave out; remove it from testdata/doors.txt", c.request))
		}
	}
	for _, door := range doors {
		if !covered[door] {
			err = errors.Join(err, fmt.Errorf("%s is not timed; add it to testdata/doors.txt, or say there why it is left out", door))
		}
	}
	return err
}
