package discovery

import (
	"net"
	"net/netip"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/net/ipv4"

	"github.com/hubbub/hubbub/protocol/wire"
)

const recordTTL = 120 // seconds

// Group is where mDNS is spoken.
var Group = &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353}

// announce sends the records unasked, which pion/mdns never does. With a TTL of
// 0 it is a goodbye. pion ignores TTLs but reports a changed port, so a goodbye
// also has port 0. mDNS is best effort, and a failure here is one lost packet.
func (p *plan) announce(port uint16, ttl uint32) {
	if !p.visible {
		return
	}
	for _, network := range p.networks {
		packet, err := p.records(network.Prefixes[0].Addr(), port, ttl).Pack()
		if err != nil {
			continue
		}
		// Responders are believed only from port 5353.
		socket, err := net.ListenMulticastUDP("udp4", &network.Interface, Group)
		if err != nil {
			continue
		}
		options := ipv4.NewPacketConn(socket)
		_, _ = options.SetMulticastLoopback(true), options.SetMulticastTTL(255)
		_, _ = socket.WriteTo(packet, Group)
		_ = socket.Close()
	}
}

func (p *plan) records(addr netip.Addr, port uint16, ttl uint32) *dnsmessage.Message {
	service := dnsmessage.MustNewName(wire.Service + ".local.")
	instance := dnsmessage.MustNewName(p.instance() + "." + service.String())
	host := dnsmessage.MustNewName(p.host() + ".")
	var text []string
	for _, pair := range p.text() {
		text = append(text, pair[0]+"="+pair[1])
	}
	const unique = dnsmessage.ClassINET | 1<<15 // Caches drop what else they hold under the name.
	record := func(name dnsmessage.Name, class dnsmessage.Class, body dnsmessage.ResourceBody) dnsmessage.Resource {
		return dnsmessage.Resource{Header: dnsmessage.ResourceHeader{Name: name, Class: class, TTL: ttl}, Body: body}
	}
	return &dnsmessage.Message{
		Header: dnsmessage.Header{Response: true, Authoritative: true},
		Answers: []dnsmessage.Resource{
			record(service, dnsmessage.ClassINET, &dnsmessage.PTRResource{PTR: instance}),
			record(instance, unique, &dnsmessage.SRVResource{Target: host, Port: port}),
			record(instance, unique, &dnsmessage.TXTResource{TXT: text}),
			record(host, unique, &dnsmessage.AResource{A: addr.As4()}),
		},
	}
}
