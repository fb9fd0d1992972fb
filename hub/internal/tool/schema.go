package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Schema is a JSON Schema for an object.
type Schema struct{ resolved *jsonschema.Resolved }

// ParseSchema reads a schema. It fetches nothing that the schema refers to.
func ParseSchema(text []byte) (Schema, error) {
	var written map[string]any
	var schema jsonschema.Schema
	err := json.Unmarshal(text, &written)
	if err == nil {
		err = json.Unmarshal(store.JSON(bounded(written)), &schema)
	}
	if err != nil {
		return Schema{}, err
	}
	if schema.Type != "object" {
		return Schema{}, errors.New("it must have the type object; in Go, take a struct")
	}
	resolved, err := schema.Resolve(nil)
	return Schema{resolved}, err
}

// failurePath matches how the validator says where it was, and captures the first key.
var failurePath = regexp.MustCompile(`^validating root: (?:validating /properties/([^/:]+)\S*: )?(?:validating \S+: )*`)

// Check validates JSON. If one key is at fault, it names that key.
func (s Schema) Check(text []byte) (key string, err error) {
	var object map[string]any
	if err := json.Unmarshal(text, &object); err != nil || object == nil {
		return "", errors.New("this is not one whole JSON object")
	}
	if err = s.resolved.Validate(object); err == nil {
		return "", nil
	}
	if key, err := s.CheckKeys(object); err != nil {
		return key, err
	}
	if where := failurePath.FindStringSubmatch(err.Error()); where != nil && where[1] != "" {
		return where[1], fmt.Errorf("%s: %s", where[1], withPlainNumbers(err.Error()[len(where[0]):]))
	}
	return "", err
}

// outOfBounds matches how the validator compares a number, as in "maximum: 300/1 is greater than 255.000000".
var outOfBounds = regexp.MustCompile(`^\w+: (-?\d+/\d+) (is [a-z ]+) (-?\d+\.\d+)$`)

func withPlainNumbers(failure string) string {
	parts := outOfBounds.FindStringSubmatch(failure)
	if parts == nil {
		return failure
	}
	plain := func(number string) []byte {
		exact, _ := new(big.Rat).SetString(number)
		nearest, _ := exact.Float64()
		return store.JSON(nearest)
	}
	return fmt.Sprintf("%s %s %s", plain(parts[1]), parts[2], plain(parts[3]))
}

// CheckKeys is Check for an object's keys alone.
func (s Schema) CheckKeys(object map[string]any) (key string, err error) {
	schema := s.resolved.Schema()
	if extra := schema.AdditionalProperties; extra != nil && extra.Not != nil { // Other keys are forbidden.
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if schema.Properties[key] == nil {
				return key, fmt.Errorf("unknown key %q%s", key, refusal.Hint(key, maps.Keys(schema.Properties)))
			}
		}
	}
	for _, key := range schema.Required {
		if _, present := object[key]; !present {
			return "", fmt.Errorf("%q is missing", key)
		}
	}
	return "", nil
}
