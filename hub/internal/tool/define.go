package tool

import (
	"bytes"
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/hubbub/hubbub/hub/internal/store"
)

// Define completes one of the hub's own tools with a function, whose arguments are a struct.
//
// Each field needs a json tag, and is required unless that has omitempty. The tags doc, enum, minimum, maximum
// and maxItems are as in the API. Small models must follow the schema, so it has no references and no choice
// of types, and arguments that it does not name are ignored.
func Define[In, Out any](t Tool, run func(context.Context, In) (Out, error)) Tool {
	t.Source, t.Schema = Hub, store.JSON(describe(reflect.TypeFor[In](), ""))
	t.Run = func(ctx context.Context, arguments []byte) ([]byte, error) {
		var in In
		if err := json.Unmarshal(arguments, &in); err != nil { // The schema lets 1.0 and 1e30 pass for integers.
			return nil, fmt.Errorf("bad arguments for %s: %w", t.Name, err)
		}
		out, err := run(ctx, in)
		if err != nil {
			return nil, err
		}
		return json.Append(nil, out, json.SortMapKeys) // With < and > as they are.
	}
	return t
}

// description is as much of JSON Schema as Define writes.
type description struct {
	Type       string          `json:"type,omitempty"`
	Doc        string          `json:"description,omitempty"`
	Enum       []string        `json:"enum,omitempty"`
	Minimum    json.Number     `json:"minimum,omitempty"`
	Maximum    json.Number     `json:"maximum,omitempty"`
	MaxItems   json.Number     `json:"maxItems,omitempty"`
	Items      *description    `json:"items,omitempty"`
	Required   []string        `json:"required,omitempty"`
	Properties json.RawMessage `json:"properties,omitempty"` // in the order of the fields
}

func describe(t reflect.Type, tag reflect.StructTag) *description {
	d := &description{
		Doc: tag.Get("doc"), Enum: strings.FieldsFunc(tag.Get("enum"), func(r rune) bool { return r == ',' }),
		Minimum: json.Number(tag.Get("minimum")), Maximum: json.Number(tag.Get("maximum")), MaxItems: json.Number(tag.Get("maxItems")),
	}
	switch kind := t.Kind(); {
	case kind == reflect.Interface, t == reflect.TypeFor[json.RawMessage](): // Any value will do.
	case kind == reflect.Pointer:
		return describe(t.Elem(), tag)
	case kind == reflect.String:
		d.Type = "string"
	case kind == reflect.Int:
		d.Type = "integer"
	case kind == reflect.Slice:
		d.Type, d.Items = "array", describe(t.Elem(), "")
	case kind == reflect.Struct:
		var properties [][]byte
		for field := range t.Fields() {
			name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" {
				panic("a tool's argument " + field.Name + " needs a json tag")
			} else if option != "omitempty" {
				d.Required = append(d.Required, name)
			}
			properties = append(properties, fmt.Appendf(nil, "%q:%s", name, store.JSON(describe(field.Type, field.Tag))))
		}
		d.Type, d.Properties = "object", fmt.Appendf(nil, "{%s}", bytes.Join(properties, []byte(",")))
	default:
		panic("a tool cannot take a " + t.String())
	}
	return d
}
