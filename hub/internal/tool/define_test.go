package tool

import (
	"context"
	"encoding/json"
	"testing"
)

func TestDefinedToolHasAPlainSchemaAndLeavesTextAsItIs(t *testing.T) {
	type line struct {
		Size string `json:"size" enum:"small,large"`
	}
	type order struct {
		Text  string          `json:"text" doc:"What to say"`
		Count *int            `json:"count,omitempty" minimum:"0" maximum:"9"`
		Lines []line          `json:"lines,omitempty" maxItems:"2"`
		Extra json.RawMessage `json:"extra,omitempty"`
	}
	echo := Define(Tool{Name: "echo"}, func(_ context.Context, o order) (order, error) { return o, nil })
	const schema = `{"type":"object","required":["text"],"properties":{"text":{"type":"string","description":"What to say"},` +
		`"count":{"type":"integer","minimum":0,"maximum":9},"lines":{"type":"array","maxItems":2,"items":` +
		`{"type":"object","required":["size"],"properties":{"size":{"type":"string","enum":["small","large"]}}}},"extra":{}}}`
	if string(echo.Schema) != schema {
		t.Errorf("the schema is %s", echo.Schema)
	}
	const arguments = `{"text":"a < b","count":0,"lines":[{"size":"small"}],"extra":null}`
	if got, err := echo.Run(t.Context(), []byte(arguments)); string(got) != arguments {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := echo.Run(t.Context(), []byte(`{"text":"","count":1e30}`)); err == nil {
		t.Errorf("it took a number that it cannot hold: %s", got)
	}
}
