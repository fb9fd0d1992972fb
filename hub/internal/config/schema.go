package config

import (
	"encoding"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/protocol/contract"
)

func fileTypes() map[string]reflect.Type {
	return map[string]reflect.Type{
		"settings": reflect.TypeFor[Settings](), "agent": reflect.TypeFor[Agent](),
		"workflow": reflect.TypeFor[Workflow](), "plugin": reflect.TypeFor[contract.Manifest](),
	}
}

// Kinds names the kinds of file that people write.
func Kinds() []string { return slices.Sorted(maps.Keys(fileTypes())) }

// Schema describes a kind of file to an editor. It comes from the type that Decode
// fills, and so knows every key, but only in the spelling that the docs use.
func Schema(kind string) (*jsonschema.Schema, error) {
	t, known := fileTypes()[strings.ToLower(kind)]
	if !known {
		return nil, refusal.NotFound.Errorf("there is no schema %q%s", kind, refusal.Hint(kind, slices.Values(Kinds())))
	}
	schema := keyNotes().schemaOf(t)
	schema.Schema = "http://json-schema.org/draft-07/schema#" // The draft that every editor knows.
	schema.Title = "Hubbub " + strings.ToLower(kind) + " file"
	return schema, nil
}

func (n notes) schemaOf(t reflect.Type) *jsonschema.Schema {
	scalar := []string{"string", "number", "boolean"} // Decode takes 41.50 and true as text, where it wants text.
	_, readsYAML := reflect.PointerTo(t).MethodByName("UnmarshalYAML")
	switch {
	case t == reflect.TypeFor[Duration]():
		return &jsonschema.Schema{Type: "string", Examples: []any{"30s", "5m"}}
	case t == reflect.TypeFor[Size]():
		return &jsonschema.Schema{Types: []string{"string", "integer"}, Examples: []any{"512 KiB", "4 MiB"}}
	case t == reflect.TypeFor[Names]():
		return &jsonschema.Schema{Types: append(scalar, "array", "null"), Items: &jsonschema.Schema{Types: scalar}}
	case readsYAML || t.Kind() == reflect.Interface:
		return &jsonschema.Schema{}
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return &jsonschema.Schema{Types: scalar}
	case reflect.Zero(t).CanInt() || reflect.Zero(t).CanUint():
		return &jsonschema.Schema{Type: "integer"}
	case reflect.Zero(t).CanFloat():
		return &jsonschema.Schema{Type: "number"}
	}
	// A block or a list whose lines are all commented out is null.
	switch t.Kind() {
	case reflect.Pointer:
		schema := n.schemaOf(t.Elem()) // That it is there has a meaning, which null would lose.
		schema.Types = slices.DeleteFunc(schema.Types, func(name string) bool { return name == "null" })
		return schema
	case reflect.Struct:
		return n.blockOf(t)
	case reflect.Map:
		return &jsonschema.Schema{Types: []string{"object", "null"}, AdditionalProperties: n.schemaOf(t.Elem())}
	case reflect.Slice:
		return &jsonschema.Schema{Types: []string{"array", "null"}, Items: n.schemaOf(t.Elem())}
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	default:
		return &jsonschema.Schema{Types: scalar}
	}
}

func (n notes) blockOf(t reflect.Type) *jsonschema.Schema {
	nothing := &jsonschema.Schema{Not: &jsonschema.Schema{}}
	block := &jsonschema.Schema{Types: []string{"object", "null"}, Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: nothing}
	for key, field := range fieldsOf(t) {
		value, note := n.schemaOf(field), n[t][key]
		if value.Description, value.Enum = note.text, note.choices; note.choices != nil {
			value.Type, value.Types = "", nil
		}
		if block.Properties[key] = value; note.required {
			block.Required, block.Types = append(block.Required, key), []string{"object"}
		}
	}
	slices.Sort(block.Required)
	return block
}
