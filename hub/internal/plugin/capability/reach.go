package capability

import (
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// reaches gives the grant's host that covers an origin, if any, and whether that has no wildcard.
func (g Grant) reaches(origin config.Origin) (granted string, exact bool) {
	for _, host := range g.HTTP {
		name, port := splitHost(host)
		if port != "" && port != origin.Port {
			continue
		}
		if name == origin.Name {
			return host, true
		}
		if suffix, wild := strings.CutPrefix(name, "*"); wild && strings.HasSuffix(origin.Name, suffix) {
			granted = host
		}
	}
	return granted, false
}

func splitHost(host string) (name, port string) {
	if name, port, err := net.SplitHostPort(host); err == nil {
		return name, port
	}
	return host, ""
}

var (
	// reserved are the ranges, beyond those that netip knows, that lead to no public host.
	reserved = prefixes("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
		"2001::/32", "2002::/16") // Teredo and 6to4 tunnel to any IPv4 address.
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
)

func prefixes(texts ...string) (parsed []netip.Prefix) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

// public reports whether a wildcard may lead to an address.
func public(addr netip.Addr) bool {
	if addr = addr.Unmap().WithZone(""); nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && (addr.Is4() || globalIPv6.Contains(addr)) &&
		!slices.ContainsFunc(reserved, func(prefix netip.Prefix) bool { return prefix.Contains(addr) })
}
