package conformance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/wire"
)

var (
	partKinds = []string{"tool", "agent", "summarizer", "watcher"}
	partName  = regexp.MustCompile(`^[\w-]{1,64}$`)
)

// pluginPart is a part, as its plugin describes it.
type pluginPart struct {
	kind, name, description, schema string
	readOnly                        bool
}

func (p pluginPart) String() string { return fmt.Sprintf("the %s %.80q", p.kind, p.name) }

// listParts goes by name, as the order of a description has no meaning.
func listParts(d *contract.Description) (parts []pluginPart) {
	for i, described := range [][]*contract.Part{d.Tools, d.Agents, d.Summarizers, d.Watchers} {
		for _, p := range described {
			parts = append(parts, pluginPart{partKinds[i], p.Name, p.Description, p.Schema, p.ReadOnly})
		}
	}
	slices.SortStableFunc(parts, func(a, b pluginPart) int { return cmp.Compare(a.name, b.name) })
	return parts
}

func (f *folder) parts(ctx context.Context) ([]pluginPart, error) {
	if f.description == nil && f.descriptionFault == nil {
		f.description, f.descriptionFault = f.describe(ctx, order{})
	}
	if f.descriptionFault != nil {
		return nil, f.descriptionFault
	}
	return listParts(f.description), nil
}

func (f *folder) describe(ctx context.Context, o order) (*contract.Description, error) {
	call, err := f.begin(o, pluginPart{}, "describe")
	if err != nil {
		return nil, err
	}
	result, err := call.wait(ctx, f.callTime)
	if err == nil && result.GetDescription() == nil {
		err = fmt.Errorf("describe gave the error %.300q", result.GetError())
	}
	return result.GetDescription(), err
}

// describeAgain also shows that the next call works, and that no frame has followed an earlier Result.
func (r *run) describeAgain(_ context.Context, s step) error {
	var o order
	if err := decode(s.Value, &o); err != nil {
		return err
	}
	first, err := r.folder.parts(r.ctx)
	if err != nil {
		return err
	}
	description, err := r.folder.describe(r.ctx, o)
	if err != nil {
		return err
	}
	again := listParts(description)
	for _, part := range slices.Concat(first, again) {
		if !slices.ContainsFunc(first, part.equal) || !slices.ContainsFunc(again, part.equal) {
			return fmt.Errorf("%v is not the same in two descriptions", part)
		}
	}
	return nil
}

// equal lets the keys of a schema come in any order.
func (p pluginPart) equal(other pluginPart) bool {
	var ours, theirs any
	if p.name == other.name && json.Unmarshal([]byte(p.schema), &ours) == nil && json.Unmarshal([]byte(other.schema), &theirs) == nil && reflect.DeepEqual(ours, theirs) {
		p.schema = other.schema
	}
	return p == other
}

func (r *run) checkParts(_ context.Context, s step) error {
	parts, err := r.folder.parts(r.ctx)
	if err != nil {
		return err
	} else if len(parts) == 0 {
		return errors.New("it describes no tool, agent, summarizer or watcher")
	}
	if s.text() == "schemas" {
		return checkSchemas(parts)
	}
	for i, part := range parts {
		switch check := s.text(); {
		case check == "names" && !partName.MatchString(part.name):
			return fmt.Errorf(`the name of %v is not 1 to 64 letters, digits, "-" and "_"`, part)
		case check == "unique" && i > 0 && parts[i-1].name == part.name:
			return fmt.Errorf("%v has the name of %v", part, parts[i-1])
		case check == "unwatched" && part.kind == "watcher":
			return fmt.Errorf("%v needs `runtime: process`", part)
		}
	}
	return nil
}

func checkSchemas(parts []pluginPart) error {
	parts = slices.DeleteFunc(parts, func(p pluginPart) bool { return p.kind != "tool" && p.kind != "agent" })
	if len(parts) == 0 {
		return Skip("it has no tool or agent")
	}
	for _, part := range parts {
		var top map[string]any
		if err := checkSchema([]byte(part.schema), nil); err != nil {
			return fmt.Errorf("the schema of %v: %w", part, err)
		} else if json.Unmarshal([]byte(part.schema), &top) != nil || top["type"] != "object" {
			return fmt.Errorf("the schema of %v does not have the type object", part)
		}
	}
	return nil
}

func checkSchema(written []byte, options *jsonschema.ResolveOptions) error {
	if !wire.ValidData(written) {
		return errors.New("it is not " + wire.DataRule)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(written, &schema); err != nil {
		return err
	}
	_, err := schema.Resolve(options)
	return err
}
