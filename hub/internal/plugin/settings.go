package plugin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/contract"
)

const maxSetting = 64 << 10

// Set changes a plugin's settings. A null value brings back the default. Text
// for a setting of another type is read as a person types it: 5, true or a,b.
func (h *Host) Set(who auth.Caller, name string, values map[string]json.RawMessage) (Plugin, error) {
	return h.adjust(who, name, "set", func(r *record) ([]string, error) {
		keys, kept := slices.Sorted(maps.Keys(values)), map[string]json.RawMessage{}
		maps.Copy(kept, r.Values)
		endpoints := map[string]endpoint{}
		for _, key := range keys {
			value := values[key]
			if r.isEndpoint(key) && (value == nil || !bytes.Equal(value, kept[key])) { // A form sends back the stand-in that it was shown.
				e, err := parseEndpoint(key, value)
				if err != nil {
					return nil, err
				} else if strings.Contains(e.whole, "/{") {
					return nil, refusal.Invalid.Errorf("what is in braces only stands for the rest of a URL, which is kept secret; give %s whole", key)
				} else if endpoints[key], value = e, nil; e.shown != "" {
					value = store.JSON(e.shown)
				}
			}
			switch {
			case r.Settings[key] == nil:
				return nil, refusal.NotFound.Errorf("%s has no setting %.80q%s", name, key, refusal.Hint(key, maps.Keys(r.Settings)))
			case len(value) > maxSetting:
				return nil, refusal.TooLarge.Errorf("a setting has at most %d bytes", maxSetting)
			case value == nil || string(value) == "null":
				delete(kept, key)
			default:
				var err error
				if kept[key], err = r.typed(key, value); err != nil {
					return nil, refusal.Invalid.Errorf("%v", err)
				}
			}
		}
		before := r.hosts()
		r.Values = kept
		allowed, err := h.point(who, r, before, endpoints)
		return append(keys, allowed...), err
	})
}

// typed gives the first reading of a value that fits its setting.
func (p *Plugin) typed(key string, value json.RawMessage) (json.RawMessage, error) {
	readings := []json.RawMessage{value}
	var text string
	if json.Unmarshal(value, &text) == nil {
		items := strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
		for i := range items {
			items[i] = strings.TrimSpace(items[i])
		}
		asYAML, _ := yaml.YAMLToJSON([]byte(text))
		asTexts, _ := json.Marshal(items)
		asList, _ := yaml.YAMLToJSON([]byte("[" + text + "]"))
		readings = append(readings, asYAML, asTexts, asList)
	}
	for _, reading := range readings {
		if json.Valid(reading) && p.checkValue(key, reading) == nil {
			return reading, nil
		}
	}
	if len(readings) > 1 && json.Valid(readings[1]) && p.Settings[key]["type"] != "string" {
		value = readings[1] // Its fault is the one that the person can act on.
	}
	return nil, p.checkValue(key, value)
}

func (p *Plugin) schemaOf(key string) (tool.Schema, error) {
	text, err := json.Marshal(map[string]any{"type": "object", "properties": map[string]any{key: p.Settings[key]}})
	schema, schemaErr := tool.ParseSchema(text)
	if cmp.Or(err, schemaErr) != nil || p.Settings[key] == nil {
		return schema, fmt.Errorf("%s needs a JSON Schema, such as {type: string}", key)
	}
	return schema, nil
}

func (p *Plugin) checkValue(key string, value any) error {
	schema, schemaErr := p.schemaOf(key)
	object, err := json.Marshal(map[string]any{key: value})
	if err = cmp.Or(schemaErr, err); err == nil {
		_, err = schema.Check(object)
	}
	return err
}

// checkSettings finds a setting whose schema is none, or does not allow its own default.
func (p *Plugin) checkSettings() error {
	for _, key := range slices.Sorted(maps.Keys(p.Settings)) {
		_, err := p.schemaOf(key)
		if value, hasDefault := p.Settings[key]["default"]; hasDefault {
			err = p.checkValue(key, value)
		}
		if err != nil {
			return refusal.Invalid.Errorf("%s: settings: %v", contract.ManifestFile, err)
		}
	}
	return nil
}

// effective gives the settings with their defaults, as JSON. Values may date from another version.
func (p *Plugin) effective() ([]byte, error) {
	if len(p.Settings) == 0 {
		return nil, nil
	}
	all := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(p.Settings)) {
		value, ok := p.Settings[key]["default"]
		err := fmt.Errorf("%s is not set", key)
		if set, isSet := p.Values[key]; isSet {
			value, err = set, p.checkValue(key, set)
		} else if ok {
			err = nil
		}
		if err != nil {
			return nil, fmt.Errorf("its setting %w; run `hubbub plugin set %s %s=VALUE`", err, p.Name, key)
		}
		all[key] = value
	}
	return json.Marshal(all)
}
