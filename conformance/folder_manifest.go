package conformance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hubbub/hubbub/protocol/contract"
)

var (
	manifestName    = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)
	manifestVersion = regexp.MustCompile(`^[\w.+-]{1,64}$`)
	manifestWord    = regexp.MustCompile(`^\w[\w.-]{0,63}$`)
)

// readManifest gives as much as it could read beside an error, so that other cases can run.
func readManifest(written []byte) (m contract.Manifest, err error) {
	if len(written) > 64<<10 {
		return m, errors.New("it is over 64 KiB")
	}
	source := strings.TrimPrefix(string(written), "\uFEFF")
	if slices.ContainsFunc(lexer.Tokenize(source), func(t *token.Token) bool { return t.Type == token.AliasType }) {
		return m, errors.New("it has an alias; put a value that starts with * in quotes")
	}
	_ = yaml.Unmarshal([]byte(source), &m) // The strict reading reports it.
	m.Runtime, m.Instance = strings.ToLower(m.Runtime), strings.ToLower(m.Instance)
	if m.Runtime == contract.RuntimeWASM {
		m.Instance = cmp.Or(m.Instance, contract.InstanceFresh)
	}
	if err := yaml.UnmarshalWithOptions([]byte(source), new(contract.Manifest), yaml.Strict()); err != nil {
		return m, errors.New(yaml.FormatError(err, false, false))
	}
	return m, cmp.Or(manifestFields(m), manifestSettings(m), manifestSlots(m))
}

func manifestFields(m contract.Manifest) error {
	switch {
	case !manifestName.MatchString(m.Name):
		return fmt.Errorf(`the name %.80q is not 1 to 64 lower-case letters, digits, "-" and "_"`, m.Name)
	case !manifestVersion.MatchString(m.Version):
		return fmt.Errorf("%.80q is not a version, such as 1.2.0", m.Version)
	case m.Runtime != contract.RuntimeWASM && m.Runtime != contract.RuntimeProcess:
		return fmt.Errorf("the runtime %.80q is neither wasm nor process", m.Runtime)
	case !slices.Contains([]string{"", contract.InstanceFresh, contract.InstanceReuse}, m.Instance):
		return fmt.Errorf("the instance %.80q is neither fresh nor reuse", m.Instance)
	case !slices.Contains([]string{"", contract.FilesRead, contract.FilesWrite}, strings.ToLower(m.Capabilities.Files)):
		return fmt.Errorf("the files capability %.80q is neither read nor write", m.Capabilities.Files)
	}
	c := m.Capabilities
	for _, word := range slices.Concat(slices.Sorted(maps.Keys(m.Settings)), slices.Sorted(maps.Keys(c.Secrets)), c.Model, c.Events) {
		if !manifestWord.MatchString(word) {
			return fmt.Errorf(`the name %.80q is not 1 to 64 letters, digits, "-", "_" and "."`, word)
		}
	}
	return nil
}

func manifestSettings(m contract.Manifest) error {
	for _, key := range slices.Sorted(maps.Keys(m.Settings)) {
		if m.Settings[key] == nil {
			return fmt.Errorf("the setting %s needs a JSON Schema, such as {type: string}", key)
		}
		written, err := json.Marshal(m.Settings[key])
		if err = cmp.Or(err, checkSchema(written, &jsonschema.ResolveOptions{ValidateDefaults: true})); err != nil {
			return fmt.Errorf("the setting %s: %w", key, err)
		}
	}
	return nil
}

func manifestSlots(m contract.Manifest) error {
	for _, name := range slices.Sorted(maps.Keys(m.Capabilities.Secrets)) {
		slot := m.Capabilities.Secrets[name]
		places := slices.DeleteFunc([]string{slot.Header, slot.Query, slot.Path}, func(place string) bool { return place == "" })
		if slot.Origin == "" || len(places) != 1 {
			return fmt.Errorf("the secret %s needs an origin, and one of header, query and path", name)
		}
	}
	return nil
}

func (r *run) checkManifest(_ context.Context, s step) error {
	m := r.folder.manifest
	return cmp.Or(r.folder.manifestFault, r.match(s.Value, map[string]any{"contract": m.Contract}))
}

// settings are the defaults, and a sample for each setting that has none.
func (f *folder) settings() []byte {
	if len(f.manifest.Settings) == 0 {
		return nil
	}
	values := map[string]any{}
	for key, schema := range f.manifest.Settings {
		values[key] = sampler{root: schema}.value(key, schema, 0)
	}
	encoded, _ := json.Marshal(values) // I5 reports a schema that is not JSON.
	return encoded
}
