package capability

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/outbound"
	"github.com/hubbub/hubbub/hub/internal/secret"
	"github.com/hubbub/hubbub/protocol/contract"
)

// hops carries one request of a plugin, and checks it anew at each redirect.
// Secrets are added beneath the client, which so has none to pass on or to quote.
type hops struct {
	*Session
	scrub secret.Scrubber
	// last is what allowed the latest hop.
	last *permit
}

func (s *Session) newHops() hops {
	var secrets []string
	for name := range s.plugin.Grant().Secrets {
		secrets = append(secrets, s.hub.Secrets.Value(name))
	}
	return hops{s, secret.NewScrubber(secrets), new(permit)}
}

func (h hops) RoundTrip(asked *http.Request) (*http.Response, error) {
	origin, ok := config.OriginOf(asked.URL)
	if !ok {
		return nil, fmt.Errorf("%.200q is not an http or https URL with a host", asked.URL)
	}
	grant := h.plugin.Grant()
	host := strings.TrimPrefix(origin.String(), origin.Scheme+"://")
	granted, exact := grant.reaches(origin)
	if granted == "" {
		return nil, h.deny("http", origin.String(), "--http "+host)
	}
	*h.last = permit{"http", origin.String(), Grant{HTTP: []string{granted}, Secrets: map[string]contract.Slot{}}}
	request := asked.Clone(asked.Context())
	request.URL.Host, request.Host = host, "" // What was checked is what is dialled.
	for name, slot := range grant.Secrets {
		if isFirst := asked.Response == nil; isFirst && slot.Origin == origin.String() && (slot.Setting == "" || strings.HasPrefix(asked.URL.Path, StandIn(slot.Setting))) {
			value := h.hub.Secrets.Value(name)
			if value == "" {
				return nil, fmt.Errorf("the secret %s is not set; a person can set it with `hubbub secret set %[1]s`", name)
			}
			if !fill(request, slot, value) {
				return nil, fmt.Errorf("the secret %s is not a URL at %s; a person can set %s again", name, slot.Origin, slot.Setting)
			}
			h.last.grant.Secrets[name] = slot
		}
	}
	response, err := h.carry(request, exact)
	if errors.Is(err, errNotPublic) {
		return nil, h.deny("http", origin.String()+" is at a private address, which no wildcard covers", "--http "+host)
	} else if err != nil {
		return nil, err
	}
	response.Request = asked
	return response, nil
}

func (h hops) carry(request *http.Request, exact bool) (*http.Response, error) {
	w, err := h.hub.currentWeb()
	if err != nil {
		return nil, err
	}
	transport, err := w.route(request.Context(), request.URL, exact)
	if err != nil {
		return nil, err
	}
	response, err := transport.RoundTrip(request)
	if err != nil || h.scrub.Idle() {
		return response, err
	}
	if coding := response.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return nil, errors.Join(fmt.Errorf("the response is encoded as %.40q, so it cannot be checked for secrets", coding), response.Body.Close())
	}
	response.Header.Del("Content-Length")
	for _, values := range response.Header {
		for i := range values {
			values[i] = h.scrub.String(values[i])
		}
	}
	return response, nil
}

// StandIn is the path that a plugin is given for all that follows the host in an endpoint.
func StandIn(setting string) string { return "/{" + setting + "}" }

// fill puts a secret in its slot, unless it does not fit there.
func fill(request *http.Request, slot contract.Slot, value string) bool {
	request.Header.Del("Range") // An echo could be read in pieces too small to scrub.
	switch u := request.URL; {
	case slot.Setting != "":
		return complete(request, slot, value)
	case slot.Header != "":
		name, template, _ := strings.Cut(slot.Header, ":")
		request.Header.Set(name, strings.Replace(strings.TrimSpace(template), contract.Placeholder, value, 1))
	case slot.Query != "":
		u.RawQuery = strings.TrimPrefix(u.RawQuery+"&"+url.Values{slot.Query: {value}}.Encode(), "&")
	case strings.HasPrefix(u.Path, slot.Path):
		u.RawPath = strings.Replace(u.EscapedPath(), url.PathEscape(contract.Placeholder), url.PathEscape(value), 1)
		u.Path = strings.Replace(u.Path, contract.Placeholder, value, 1)
	}
	return true
}

// complete puts an endpoint's own path, query and user in place of its stand-in, and keeps what the plugin has added.
func complete(request *http.Request, slot contract.Slot, endpoint string) bool {
	whole, err := url.Parse(endpoint)
	if err != nil {
		return false
	} else if origin, _ := config.OriginOf(whole); origin.String() != slot.Origin {
		return false
	}
	u := request.URL
	added := &url.URL{Path: strings.TrimPrefix(u.Path, StandIn(slot.Setting))}
	if u.Path, u.RawPath = whole.Path, whole.EscapedPath(); added.Path != "" {
		u.Path, u.RawPath = strings.TrimSuffix(u.Path, "/")+added.Path, strings.TrimSuffix(u.RawPath, "/")+added.EscapedPath()
	}
	u.RawQuery = strings.Trim(whole.RawQuery+"&"+u.RawQuery, "&")
	if password, _ := whole.User.Password(); whole.User != nil {
		request.SetBasicAuth(whole.User.Username(), password)
	}
	return true
}

// explain gives the cause of a failed request, with no secret in it.
func (h hops) explain(err error) error {
	err = outbound.Cause(err)
	return contract.Caused{Message: h.scrub.String(err.Error()), Cause: err}
}
