package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"github.com/hubbub/hubbub/protocol/contract"
)

// MaxManifest bounds a plugin.yaml, all of which a person may have to read.
const MaxManifest = 64 << 10

var (
	pluginName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)
	word       = regexp.MustCompile(`^[\w][\w.-]{0,63}$`)
	version    = regexp.MustCompile(`^[\w.+-]{1,64}$`)
)

// WordRule says what ValidWord takes.
const WordRule = `up to 64 letters, digits, "-", "_" and "."`

// ValidWord reports whether text can name a secret, a topic or a setting.
func ValidWord(text string) bool { return word.MatchString(text) }

// ParseManifest reads a plugin.yaml, fills in its defaults, and gives its hosts their one spelling.
func ParseManifest(file string, content []byte) (*contract.Manifest, error) {
	m := new(contract.Manifest)
	if len(content) > MaxManifest {
		return nil, Source{File: file}.Errorf("", "the file is over the limit of %s", Size(MaxManifest))
	}
	text, _ := Text(file, content) // Decode reports it.
	for _, piece := range lexer.Tokenize(text) {
		if piece.Type == token.AliasType { // A few, each of several others, would take gigabytes.
			return nil, Source{File: file}.errorAt(piece.Position.Line, "a manifest cannot have an alias; put a value that starts with * in quotes")
		}
	}
	source, err := Decode(file, content, m)
	if err != nil {
		return nil, err
	}
	m.Runtime, m.Instance = strings.ToLower(m.Runtime), strings.ToLower(m.Instance)
	if m.Runtime == contract.RuntimeProcess {
		m.Instance = cmp.Or(m.Instance, contract.InstanceReuse)
	}
	m.Instance = cmp.Or(m.Instance, contract.InstanceFresh)
	for _, key := range []string{"name", "version", "contract", "runtime"} {
		if source.lines[key] == 0 {
			return nil, source.Errorf("", "`%s:` is missing; a manifest needs name, version, contract and runtime", key)
		}
	}
	switch {
	case m.Contract != contract.Version:
		return nil, source.Errorf("contract", "this hubbub speaks contract %d, and the plugin needs %d", contract.Version, m.Contract)
	case !pluginName.MatchString(m.Name):
		return nil, source.Errorf("name", `%.80q cannot name a plugin: use up to 64 lower-case letters, digits, "-" and "_"`, m.Name)
	case !version.MatchString(m.Version):
		return nil, source.Errorf("version", "%.80q is not a version; write one like 1.2.0", m.Version)
	}
	for _, key := range slices.Sorted(maps.Keys(m.Settings)) {
		err = cmp.Or(err, source.checkWord("settings."+key, key))
	}
	return m, cmp.Or(
		source.checkChoice("runtime", m.Runtime, contract.RuntimeWASM, contract.RuntimeProcess),
		source.checkChoice("instance", m.Instance, contract.InstanceFresh, contract.InstanceReuse),
		err, source.settleCapabilities(&m.Capabilities))
}

func (s Source) settleCapabilities(c *contract.Capabilities) error {
	var faults []error
	note := func(path string, err error) {
		if err != nil {
			faults = append(faults, s.Errorf("capabilities."+path, "%v", err))
		}
	}
	if c.Files = strings.ToLower(c.Files); c.Files != "" {
		faults = append(faults, s.checkChoice("capabilities.files", c.Files, contract.FilesRead, contract.FilesWrite))
	}
	if c.KV != "" {
		note("kv", new(Size).UnmarshalText([]byte(c.KV)))
	}
	var err error
	for i, host := range c.HTTP {
		c.HTTP[i], err = ParseHost(host)
		note("http."+strconv.Itoa(i), err)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Secrets)) {
		faults = append(faults, s.checkWord("capabilities.secrets."+name, name))
		c.Secrets[name], err = ParseSlot(c.Secrets[name])
		note("secrets."+name, err)
	}
	for i, model := range c.Model {
		faults = append(faults, s.checkWord("capabilities.model."+strconv.Itoa(i), model))
	}
	for i, topic := range c.Events {
		faults = append(faults, s.checkWord("capabilities.events."+strconv.Itoa(i), topic))
	}
	return cmp.Or(faults...)
}

func (s Source) checkWord(path, text string) error {
	if !ValidWord(text) {
		return s.Errorf(path, "%.80q cannot be a name: use %s", text, WordRule)
	}
	return nil
}
