package main

import (
	"slices"
	"strings"
	"testing"
)

func TestAStaleTableOfDoorsIsRefused(t *testing.T) {
	doors := []string{"GET /api/documents/{project}/{type}/diff", "GET /api/documents/{project}/{type}/{variant}", "hubbub doc share", "hubbub doc shares", "page /chat", "page /chat/{item...}"}
	whole := []string{
		"GET /api/documents/$p0/api/diff?to=2 | diff", "GET /api/documents/$p0/api/d0 | content",
		"hubbub doc share $p0 listener | offered", "hubbub doc shares | left out: for a reason", "page /chat | Chat", "page /chat/a/b | Noted",
	}
	faultOf := func(lines ...string) string {
		table, err := parseCalls(strings.Join(lines, "\n"))
		if err == nil {
			err = audit(doors, table)
		}
		if err == nil {
			return ""
		}
		return err.Error()
	}
	if fault := faultOf(whole...); fault != "" {
		t.Fatal(fault)
	}
	for i, door := range doors {
		if fault := faultOf(slices.Concat(whole[:i], whole[i+1:])...); !strings.HasPrefix(fault, door+" is not timed") {
			t.Errorf("without its line, %s gave %q", door, fault)
		}
	}
	for line, want := range map[string]string{
		"hubbub gone | left out: for a reason": "no hubbub gone", "hubbub status": "neither", "hubbub status | Peers | stdim: x": "unknown option",
	} {
		if fault := faultOf(append(whole, line)...); !strings.Contains(fault, want) {
			t.Errorf("%s gave %q", line, fault)
		}
	}
}
