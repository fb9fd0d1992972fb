package tool

import (
	"fmt"
	"strings"
	"testing"
)

func TestNoSchemaKeepsTheHubBusy(t *testing.T) {
	doubling := []byte(`"d40": {}`)
	for i := range 40 {
		doubling = fmt.Appendf(doubling, `, "d%d": {"allOf": [{"$ref": "#/$defs/d%d"}, {"$ref": "#/$defs/d%[2]d"}]}`, i, i+1)
	}
	deep := `{"n": 1, "a": ` + strings.Repeat("[", 60) + strings.Repeat("]", 60) + "}"
	for name, c := range map[string]struct {
		defs    string
		checksA bool
	}{
		"doubling":  {string(doubling), false},
		"recursive": {`"d0": {"allOf": [{"items": {"$ref": "#/$defs/d0"}}, {"items": {"$ref": "#/$defs/d0"}}]}`, false},
		"anchored":  {`"d0": {"$anchor": "x", "allOf": [{"items": {"$ref": "#x"}}, {"items": {"$ref": "#x"}}]}`, false},
		"plain":     {`"d0": {"$ref": "#/$defs/d1"}, "d1": {"type": "string"}`, true},
	} {
		schema, err := ParseSchema([]byte(`{"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}, "a": {"$ref": "#/$defs/d0"}}, "$defs": {` + c.defs + `}}`))
		if err != nil {
			t.Fatal(name, err)
		}
		if _, err := schema.Check([]byte(deep)); (err != nil) != c.checksA {
			t.Errorf("%s: got %v", name, err)
		}
		if key, _ := schema.Check([]byte(`{"n": "one"}`)); key != "n" {
			t.Errorf("%s: the plain property was not checked", name)
		}
	}
}

func TestNumberOutOfBoundsIsToldAsItWasWritten(t *testing.T) {
	schema, err := ParseSchema([]byte(`{"type": "object", "properties": {"limit": {"exclusiveMinimum": -0.5, "maximum": 255, "multipleOf": 0.25}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for number, want := range map[string]string{"300": "greater than 255", "-0.75": "less than or equal to -0.5", "0.1": "not a multiple of 0.25"} {
		if _, err := schema.Check([]byte(`{"limit": ` + number + "}")); fmt.Sprint(err) != "limit: "+number+" is "+want {
			t.Errorf("%s: got %v", number, err)
		}
	}
}
