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
)

// MCPServer is an entry of mcp_servers. It has a Command or a URL.
type MCPServer struct {
	Command []string          `yaml:"command"`
	Dir     string            `yaml:"dir"`
	Env     map[string]string `yaml:"env"`
	URL     string            `yaml:"url"`
	Headers map[string]string `yaml:"headers"`
	// Trusted makes the server's claims about its tools count.
	Trusted        bool     `yaml:"trusted"`
	ConnectTimeout Duration `yaml:"connect_timeout"`
}

var (
	serverName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	reference  = regexp.MustCompile(`\$\{([\w.-]+)\}`)
	// With an idempotency key, net/http sends a request again when its connection drops.
	reservedHeader = regexp.MustCompile(`(?i)^(host|accept|accept-encoding|content-.*|mcp-.*|last-event-id|(x-)?idempotency-key)$`)
)

// maxServerName leaves half of a tool's name to the tool.
const maxServerName = 31

// Secrets names what the server's env and headers refer to as ${NAME}.
func (m MCPServer) Secrets() []string { return append(secretsIn(m.Env), secretsIn(m.Headers)...) }

func secretsIn(values map[string]string) (names []string) {
	for _, value := range values {
		for _, match := range reference.FindAllStringSubmatch(value, -1) {
			names = append(names, match[1])
		}
	}
	return names
}

// FillSecrets replaces each ${NAME} in a value of env or headers.
func FillSecrets(value string, secrets map[string]string) string {
	return reference.ReplaceAllStringFunc(value, func(match string) string { return secrets[strings.Trim(match, "${}")] })
}

// ToolPrefixes gives how the names of each MCP server's tools start.
func (s *Settings) ToolPrefixes() (prefixes []string) {
	for _, name := range slices.Sorted(maps.Keys(s.MCPServers)) {
		prefixes = append(prefixes, name+"_")
	}
	return prefixes
}

func (s *Settings) checkMCPServers() error {
	names := slices.Sorted(maps.Keys(s.MCPServers))
	for _, name := range names {
		path, server := "mcp_servers."+name, s.MCPServers[name]
		if !serverName.MatchString(name) || len(name) > maxServerName {
			return s.Source.Errorf(path, `%q cannot name a server: use up to %d letters, digits, "-" and "_"`, name, maxServerName)
		}
		if i := slices.IndexFunc(names, func(other string) bool { return strings.HasPrefix(name, other+"_") }); i >= 0 {
			return s.Source.Errorf(path, "the tools of %s could not be told from those of %s; rename one of them", name, names[i])
		}
		if err := cmp.Or(server.check(s.Source, path), server.checkValues(s.Source, path)); err != nil {
			return err
		}
		server.ConnectTimeout = cmp.Or(server.ConnectTimeout, Duration(20*time.Second))
		s.MCPServers[name] = server
	}
	return nil
}

func (m MCPServer) check(source Source, path string) error {
	switch {
	case (len(m.Command) == 0) == (m.URL == ""):
		return source.Errorf(path, "%s needs exactly one of `command:` and `url:`", path)
	case m.URL == "" && m.Command[0] == "":
		return source.Errorf(path+".command", "%s.command must start with a program", path)
	case m.URL == "" && len(m.Headers) > 0:
		return source.Errorf(path+".headers", "`headers:` goes with `url:`; a command takes `env:`")
	case reference.MatchString(m.URL + strings.Join(m.Command, " ")):
		return source.Errorf(path, "%s can take a secret only under `env:` or `headers:`", path)
	case m.URL == "":
		return nil
	case len(m.Env) > 0 || m.Dir != "":
		return source.Errorf(path, "`env:` and `dir:` go with `command:`; a URL takes `headers:`")
	}
	if err := source.checkURL(path+".url", m.URL); err != nil {
		return err
	}
	u, _ := url.Parse(m.URL)
	switch {
	case u.User != nil:
		return source.Errorf(path+".url", "%s.url cannot hold a user or a password; put a secret under `headers:`", path)
	case len(m.Secrets()) > 0 && InTheClear(u):
		return source.Errorf(path+".url", "%s.url must start with https://, as a secret would cross the network in the clear", path)
	}
	return nil
}

// checkValues repeats no value, since it may be a pasted key.
func (m MCPServer) checkValues(source Source, path string) error {
	broken := func(value string) bool { return strings.Contains(reference.ReplaceAllString(value, ""), "${") }
	for _, name := range slices.Sorted(maps.Keys(m.Env)) {
		if at := path + ".env." + name; name == "" || strings.ContainsAny(name, "= ") {
			return source.Errorf(at, "%s.env is written as `NAME: value` lines", path)
		} else if broken(m.Env[name]) {
			return source.Errorf(at, "%s: a secret is written ${NAME}", at)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Headers)) {
		switch at := path + ".headers." + name; {
		case !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(m.Headers[name]):
			return source.Errorf(at, "%s.headers is written as `Name: value`, each on one line", path)
		case reservedHeader.MatchString(name):
			return source.Errorf(at, "the header %s cannot be set", name)
		case broken(m.Headers[name]):
			return source.Errorf(at, "%s: a secret is written ${NAME}", at)
		}
	}
	return nil
}
