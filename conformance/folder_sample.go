package conformance

import (
	"encoding/json"
	"slices"
	"strings"
)

// sampler makes up a value for a JSON Schema. It does not follow patterns, so a plugin may refuse the value.
type sampler struct {
	root     map[string]any
	optional bool // Fill in the properties that are not required, too.
}

func sampleOf(schema string, optional bool) []byte {
	s := sampler{optional: optional}
	_ = json.Unmarshal([]byte(schema), &s.root) // Another case reports it.
	encoded, _ := json.Marshal(s.object(s.root, 0))
	return encoded
}

func (s sampler) value(name string, written any, depth int) any {
	schema, _ := written.(map[string]any)
	if depth > 6 { // A schema may refer to itself.
		return nil
	}
	for _, key := range []string{"const", "default"} {
		if value, ok := schema[key]; ok {
			return value
		}
	}
	for _, key := range []string{"examples", "enum"} {
		if list, _ := schema[key].([]any); len(list) > 0 {
			return list[0]
		}
	}
	if path, ok := strings.CutPrefix(text(schema["$ref"]), "#"); ok {
		target := s.root
		for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
			target, _ = target[key].(map[string]any)
		}
		return s.value(name, target, depth+1)
	}
	for _, key := range []string{"oneOf", "anyOf", "allOf"} {
		if list, _ := schema[key].([]any); len(list) > 0 && schema["type"] == nil {
			return s.value(name, list[0], depth+1)
		}
	}
	return s.typed(name, schema, depth)
}

func (s sampler) typed(name string, schema map[string]any, depth int) any {
	kind := schema["type"]
	if list, ok := kind.([]any); ok {
		if i := slices.IndexFunc(list, func(item any) bool { return text(item) != "null" }); i >= 0 {
			kind = list[i]
		}
	}
	switch text(kind) {
	case "object":
		return s.object(schema, depth)
	case "array":
		return []any{s.value(name, schema["items"], depth+1)}
	case "boolean":
		return true
	case "null":
		return nil
	case "integer", "number":
		if least := number(schema["minimum"]); least > 1 || schema["maximum"] == nil {
			return max(least, 1)
		}
		return min(number(schema["maximum"]), 1)
	}
	if schema["format"] == "uri" || strings.Contains(strings.ToLower(name), "url") {
		return "https://conformance.invalid/" // A real URL gets a tool as far as its host call.
	}
	return strings.Repeat("a", min(max(number(schema["minLength"]), 1), 1024))
}

func (s sampler) object(schema map[string]any, depth int) map[string]any {
	properties, _ := schema["properties"].(map[string]any)
	required, _ := schema["required"].([]any)
	fields := map[string]any{}
	for name := range properties {
		if s.optional && depth < 2 || slices.Contains(required, any(name)) {
			fields[name] = s.value(name, properties[name], depth+1)
		}
	}
	return fields
}
