package config

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// The values of Model.API.
const (
	OpenAI    = "openai"
	Anthropic = "anthropic"
)

// Model is an entry under `models`.
type Model struct {
	Name  string `yaml:"-"`
	API   string `yaml:"api"`
	URL   string `yaml:"url"`
	Model string `yaml:"model"`
	// Key is the name of a secret or of an environment variable, never the key itself.
	Key string `yaml:"key"`
	// PlainHTTP lets its secrets go to an http:// URL beyond loopback.
	PlainHTTP bool `yaml:"plain_http"`
	// Headers are sent with each request.
	Headers map[string]string `yaml:"headers"`
	// Body holds more fields for each request, such as temperature.
	Body              map[string]any `yaml:"body"`
	ConnectTimeout    Duration       `yaml:"connect_timeout"`
	FirstTokenTimeout Duration       `yaml:"first_token_timeout"`
	IdleTimeout       Duration       `yaml:"idle_timeout"`
	// Attempts counts the first. MaxRetryWait is the longest Retry-After that is waited out.
	Attempts     int      `yaml:"attempts"`
	MaxRetryWait Duration `yaml:"max_retry_wait"`
	// Fallback names the model that is asked when this one fails, and Next is that model.
	Fallback string `yaml:"fallback"`
	Next     *Model `yaml:"-"`
}

// HeaderSecrets names what the headers refer to as ${NAME}.
func (m Model) HeaderSecrets() []string { return secretsIn(m.Headers) }

// Secrets names the key, and what the headers refer to.
func (m Model) Secrets() []string {
	return slices.DeleteFunc(append(m.HeaderSecrets(), m.Key), func(name string) bool { return name == "" })
}

// Model finds a model by its name under `models`.
func (s *Settings) Model(name string) (Model, error) {
	model, ok := s.Models[name]
	switch {
	case len(s.Models) == 0:
		return model, refusal.Conflict.Errorf("no model is set up; add one, as in `hubbub model set %s --url http://127.0.0.1:11434/v1 --model qwen3`", name)
	case !ok:
		return model, refusal.NotFound.Errorf("%s has no model %q%s", SettingsFile, name, refusal.Hint(name, maps.Keys(s.Models)))
	}
	return model, nil
}

func (m Model) withDefaults(name string) Model {
	m.Name = name
	m.API = cmp.Or(strings.ToLower(m.API), OpenAI)
	if m.API == Anthropic {
		m.URL = cmp.Or(m.URL, "https://api.anthropic.com")
	}
	m.Attempts = cmp.Or(m.Attempts, 4)
	m.MaxRetryWait = cmp.Or(m.MaxRetryWait, Duration(time.Minute))
	m.ConnectTimeout = cmp.Or(m.ConnectTimeout, Duration(10*time.Second))
	m.FirstTokenTimeout = cmp.Or(m.FirstTokenTimeout, Duration(5*time.Minute))
	m.IdleTimeout = cmp.Or(m.IdleTimeout, Duration(2*time.Minute))
	return m
}

var variableName = regexp.MustCompile(`^([A-Z_][A-Z0-9_]*|[a-z_]+)$`)

func (m Model) check(source Source) error {
	path := "models." + m.Name
	switch u, err := url.Parse(m.URL); {
	case m.Model == "":
		return source.Errorf(path, "%s needs `model:`, the name by which its server knows it", path)
	case m.Key != "" && !variableName.MatchString(m.Key): // The value may be a pasted key, so it is not repeated.
		return source.Errorf(path+".key", "%s.key must be the name of a secret or an environment variable, "+
			"such as OPENAI_API_KEY, and never the key itself", path)
	case err == nil && InTheClear(u) && len(m.Secrets()) > 0 && !m.PlainHTTP:
		return source.Errorf(path+".url", "%s.url must start with https://, as its key would cross the network in the clear; on a private network, add `plain_http: true` beside it", path)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Headers)) {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(m.Headers[name]) {
			return source.Errorf(path+".headers."+name, "%s.headers: a header is a name with no spaces and a value on one line", path)
		}
	}
	return cmp.Or(source.checkChoice(path+".api", m.API, OpenAI, Anthropic), source.checkURL(path+".url", m.URL),
		checkRange(source, path+".attempts", m.Attempts, 1, 10))
}

func (s *Settings) settleModels() error {
	var faults []error
	names := slices.Sorted(maps.Keys(s.Models))
	for _, name := range names {
		s.Models[name] = s.Models[name].withDefaults(name)
		faults = append(faults, s.Models[name].check(s.Source))
	}
	for _, name := range names {
		model, err := s.withFallbacks([]string{name})
		s.Models[name], faults = model, append(faults, err)
	}
	return cmp.Or(faults...)
}

// withFallbacks links the last model of a chain to all that follow it.
func (s *Settings) withFallbacks(chain []string) (Model, error) {
	model := s.Models[chain[len(chain)-1]]
	if model.Fallback == "" {
		return model, nil
	}
	path, longer := "models."+model.Name+".fallback", slices.Concat(chain, []string{model.Fallback})
	if _, err := s.Model(model.Fallback); err != nil {
		return model, s.Source.Errorf(path, "%s: %v", path, err)
	}
	if slices.Contains(chain, model.Fallback) {
		return model, s.Source.Errorf(path, "the fallbacks go in a circle: %s", strings.Join(longer, ", "))
	}
	next, err := s.withFallbacks(longer)
	model.Next = &next
	return model, err
}
