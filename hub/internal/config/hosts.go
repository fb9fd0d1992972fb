package config

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/idna"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/protocol/contract"
)

// A resolver may read a name that ends in a number, such as 0x7f.1, as an address.
var (
	hostName   = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	endsNumber = regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)$`)
	lookup     = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.BidiRule())
)

// ParseHost gives the one spelling of a host in a grant: a name, an address,
// "*.name" or "*", with a port or without. It may be typed as a site's URL.
func ParseHost(typed string) (string, error) {
	text := strings.TrimSpace(typed)
	if _, rest, isURL := strings.Cut(text, "://"); isURL {
		text = strings.TrimSuffix(rest, "/")
	}
	name, port, err := net.SplitHostPort(text)
	if err != nil {
		name, port = strings.Trim(text, "[]"), ""
	}
	ok := true
	if domain, wild := strings.CutPrefix(name, "*."); wild {
		name, ok = spellHost(domain)
		name, ok = "*."+name, ok && net.ParseIP(name) == nil
	} else if name != "*" {
		name, ok = spellHost(name)
	}
	number, err := strconv.ParseUint(cmp.Or(port, "1"), 10, 16)
	switch {
	case !ok || err != nil || number == 0:
		return "", refusal.Invalid.Errorf("%.80q is not a host; write one like api.example.com, localhost:8443 or *.example.com, with no path", typed)
	case port == "":
		return name, nil
	}
	return net.JoinHostPort(name, strconv.FormatUint(number, 10)), nil
}

// spellHost gives the one spelling of a name or an address, if it is either.
func spellHost(name string) (string, bool) {
	if addr, err := netip.ParseAddr(name); err == nil {
		return addr.Unmap().String(), addr.Zone() == ""
	}
	name, err := lookup.ToASCII(strings.TrimSuffix(name, "."))
	return name, err == nil && len(name) <= 253 && hostName.MatchString(name) && !endsNumber.MatchString(name)
}

// Origin is where a request goes.
type Origin struct{ Scheme, Name, Port string }

// OriginOf gives the origin of an http or https URL, in its one spelling. A WebSocket's is that of its handshake.
func OriginOf(u *url.URL) (Origin, bool) {
	scheme := strings.Replace(u.Scheme, "ws", "http", 1)
	usual := map[string]string{"http": "80", "https": "443"}[scheme]
	name, ok := spellHost(u.Hostname())
	port, err := strconv.ParseUint(cmp.Or(u.Port(), usual), 10, 16)
	return Origin{scheme, name, strconv.FormatUint(port, 10)}, ok && usual != "" && err == nil
}

// Host is the origin's name and port.
func (o Origin) Host() string { return net.JoinHostPort(o.Name, o.Port) }

// String leaves out the scheme's usual port.
func (o Origin) String() string {
	return o.Scheme + "://" + strings.TrimSuffix(o.Host(), map[string]string{"http": ":80", "https": ":443"}[o.Scheme])
}

// InTheClear reports whether a request for a URL would cross a network in plain HTTP.
func InTheClear(u *url.URL) bool {
	origin, _ := OriginOf(u)
	return origin.Scheme == "http" && origin.Name != "localhost" && !net.ParseIP(origin.Name).IsLoopback()
}

// ParseOrigin reads a secret's origin, which must not be reached in the clear over a network.
func ParseOrigin(text string) (Origin, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil {
		u = new(url.URL)
	}
	origin, ok := OriginOf(u)
	if !ok || u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" {
		return origin, refusal.Invalid.Errorf("%.80q is not an origin; write one like https://api.example.com, with no path", text)
	}
	if InTheClear(u) {
		return origin, refusal.Invalid.Errorf("a secret would cross the network in the clear to %s; use https://", origin)
	}
	return origin, nil
}

// ParseSlot checks where a secret is to go, and gives its origin the one spelling.
func ParseSlot(slot contract.Slot) (contract.Slot, error) {
	origin, err := ParseOrigin(slot.Origin)
	slot.Origin, slot.Setting = origin.String(), ""
	name, value, _ := strings.Cut(slot.Header, ":")
	place := cmp.Or(slot.Header, slot.Query, slot.Path)
	switch {
	case err != nil:
		return slot, err
	case place == "" || place != slot.Header+slot.Query+slot.Path:
		return slot, refusal.Invalid.Errorf("a secret needs exactly one of `header:`, `query:` and `path:`")
	case len(place) > 200 || strings.ContainsFunc(place, func(r rune) bool { return r < ' ' || r > '~' }):
		return slot, refusal.Invalid.Errorf("a secret's place is up to 200 characters of plain ASCII")
	case slot.Header != "" && (!httpguts.ValidHeaderFieldName(name) || strings.Count(value, contract.Placeholder) != 1):
		return slot, refusal.Invalid.Errorf(`a secret's header is written like "Authorization: Bearer %s"`, contract.Placeholder)
	case slot.Path != "" && (slot.Path[0] != '/' || strings.Count(slot.Path, contract.Placeholder) != 1):
		return slot, refusal.Invalid.Errorf(`a secret's path is written like "/v2/%s"`, contract.Placeholder)
	}
	return slot, nil
}
