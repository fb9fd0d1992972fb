package discovery

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/protocol/wire"
)

// plan is everything that a session is started from.
type plan struct {
	id, name string
	visible  bool
	listen   netip.AddrPort
	networks []Network
}

// Network is an interface on which the hub can be reached, with its IPv4 addresses.
type Network struct {
	net.Interface
	Prefixes []netip.Prefix
}

// Networks lists where a hub that listens at an address can be reached. So a
// hub that listens on loopback says nothing on any other interface.
func Networks(listen netip.Addr) ([]Network, error) {
	interfaces, err := net.Interfaces()
	var networks []Network
	for _, candidate := range interfaces {
		network := Network{Interface: candidate}
		addrs, _ := candidate.Addrs() // One that has just gone has none.
		for _, addr := range addrs {
			prefix, _ := netip.ParsePrefix(addr.String())
			if prefix.Addr().Is4() && (listen.IsUnspecified() || listen == prefix.Addr()) {
				network.Prefixes = append(network.Prefixes, prefix)
			}
		}
		if candidate.Flags&net.FlagUp != 0 && network.Prefixes != nil {
			networks = append(networks, network)
		}
	}
	return networks, err
}

// Usable lists the Networks that have multicast, of those that are named if any is.
func Usable(listen netip.Addr, named []string) ([]Network, error) {
	networks, err := Networks(listen)
	networks = slices.DeleteFunc(networks, func(n Network) bool {
		return n.Flags&(net.FlagMulticast|net.FlagLoopback) == 0 || len(named) > 0 && !slices.Contains(named, n.Name)
	})
	if err == nil && len(networks) == 0 {
		err = errors.New("no interface that `quic` and `discovery_interfaces` allow is up with IPv4 and multicast")
	}
	return networks, err
}

// plan gives nil when discovery is off, or cannot run.
func (d *Directory) plan(settings *config.Settings) (*plan, error) {
	if settings.Discovery == config.Off {
		return nil, nil
	}
	networks, err := Usable(d.listen.Addr(), settings.Interfaces)
	if err != nil {
		return nil, err
	}
	return &plan{id: d.id, name: settings.Name, visible: settings.Discovery == config.Visible, listen: d.listen, networks: networks}, nil
}

// onLink keeps a stranger's packet from aiming this hub's dials off the local network.
func (p *plan) onLink(addr netip.Addr) bool {
	return slices.ContainsFunc(p.networks, func(n Network) bool {
		return slices.ContainsFunc(n.Prefixes, func(prefix netip.Prefix) bool { return prefix.Contains(addr) })
	})
}

// instance is the DNS-SD instance name: one label, which two hubs of one name do not share.
func (p *plan) instance() string {
	return wire.Name(strings.ReplaceAll(p.name[:min(len(p.name), 50)], ".", "-")) + "-" + p.id[:8]
}

func (p *plan) host() string { return "hubbub-" + p.id + ".local" }

func (p *plan) text() [][2]string {
	return [][2]string{{"id", p.id}, {"name", p.name}, {"v", wire.Version}}
}
