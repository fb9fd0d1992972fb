package plugin

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/protocol/contract"
)

// endpoint is a URL that a person has set. Services put keys anywhere after the host, so all of that is kept from the plugin.
type endpoint struct {
	origin config.Origin
	// shown is what the plugin is given, and whole, unless it is "", the secret that this stands for.
	shown, whole string
}

func (p *Plugin) isEndpoint(key string) bool {
	return p.Settings[key]["format"] == contract.FormatEndpoint
}

// parseEndpoint gives the zero endpoint for no value. Its errors never repeat one.
func parseEndpoint(key string, value json.RawMessage) (e endpoint, err error) {
	var typed string
	if json.Unmarshal(value, &typed) != nil && value != nil {
		typed = "?"
	}
	if typed = strings.TrimSpace(typed); typed == "" {
		return e, nil
	}
	u, err := url.Parse(typed)
	ok := err == nil
	if ok {
		e.origin, ok = config.OriginOf(u)
	}
	if !ok {
		return e, refusal.Invalid.Errorf("%s takes a URL, such as https://api.example.com/v2/KEY", key)
	}
	e.shown = u.Scheme + strings.TrimPrefix(e.origin.String(), e.origin.Scheme)
	if u.User == nil && u.RawQuery == "" && strings.Trim(u.Path, "/") == "" {
		return e, nil
	}
	e.shown, e.whole = e.shown+capability.StandIn(key), typed
	_, err = config.ParseOrigin(e.origin.String())
	return e, err
}

// hosts gives those of the endpoints that are set.
func (p *Plugin) hosts() (hosts []string) {
	for _, key := range slices.Sorted(maps.Keys(p.Values)) {
		if e, _ := parseEndpoint(key, p.Values[key]); p.isEndpoint(key) && e.shown != "" {
			hosts = append(hosts, e.origin.Host())
		}
	}
	return hosts
}

// point has a record's grant and secrets follow the endpoints that have been set or unset in it, and says what that allows.
func (h *Host) point(who auth.Caller, r *record, hostsBefore []string, changed map[string]endpoint) (allowed []string, err error) {
	left := capability.Grant{HTTP: hostsBefore}.Beyond(capability.Grant{HTTP: r.hosts()}).Beyond(capability.Asked(r.Capabilities))
	grant := r.Grant.Beyond(left)
	for _, key := range slices.Sorted(maps.Keys(changed)) {
		e, name := changed[key], r.Name+"."+key
		more := capability.Grant{Secrets: map[string]contract.Slot{name: {Origin: e.origin.String(), Setting: key}}}
		if grant = grant.Without(more); e.whole != "" {
			_, err = h.hub.Secrets.Set(who, name, e.whole)
		} else if more.Secrets = nil; h.hub.Secrets.Value(name) != "" {
			_, err = h.hub.Secrets.Remove(who, name)
		}
		if err != nil {
			return nil, err
		} else if e.shown != "" {
			more.HTTP = []string{e.origin.Host()}
			grant = grant.With(more)
		}
	}
	allowed, r.Grant = grant.Beyond(r.Grant).Words(), grant
	return allowed, nil
}

// forgetEndpoints removes the secrets that a plugin's settings stood for.
func (h *Host) forgetEndpoints(who auth.Caller, r record) {
	for key := range r.Values {
		if r.isEndpoint(key) {
			_, _ = h.hub.Secrets.Remove(who, r.Name+"."+key) // Most have none.
		}
	}
}
