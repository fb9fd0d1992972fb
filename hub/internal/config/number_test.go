package config

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestCodeThatLooksLikeANumberStaysAsWritten(t *testing.T) {
	for written, want := range map[string]string{
		"[01234, 08234, 0x1F, +4917012, 2024_01, 01.02, 0.123456789012345678]": `["01234","08234","0x1F","+4917012","2024_01","01.02","0.123456789012345678"]`,
		"[0, -7, 16_000, 0.25, -.5, 18446744073709551615, true]":               `[0,-7,16000,0.25,-0.5,18446744073709551615,true]`,
		"[{010: &zip 02134}, *zip]":                                            `[{"010":"02134"},"02134"]`,
	} {
		w, err := ParseWorkflow("w.yaml", "steps:\n- for_each: "+written+"\n- arguments: {all: "+written+"}")
		if err != nil {
			t.Fatal(err)
		}
		for _, read := range []any{w.Steps[0].ForEach, w.Steps[1].Arguments["all"]} {
			if got, _ := json.Marshal(read); string(got) != want {
				t.Errorf("%s is read as %s", written, got)
			}
		}
	}
}

func TestItemThatMayBeAVersionOrANumberIsRefused(t *testing.T) {
	for _, items := range []string{"[1.9, 1.10]", "[{python: 1.10}]"} {
		if _, err := ParseWorkflow("w.yaml", "steps:\n- for_each: "+items); err == nil || !strings.Contains(err.Error(), "w.yaml:2: 1.10 would become 1.1; put it in quotes") {
			t.Errorf("%s: got %v", items, err)
		}
	}
	// A tool's schema says which it is.
	if w, err := ParseWorkflow("w.yaml", "steps:\n- arguments: {price: 41.50, scale: 1.5e3}"); err != nil || w.Steps[0].Arguments["price"] != 41.5 || w.Steps[0].Arguments["scale"] != 1500.0 {
		t.Errorf("got %+v, %v", w, err)
	}
}
