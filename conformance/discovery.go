package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/net/ipv4"

	"github.com/hubbub/hubbub/protocol/wire"
)

var (
	mdnsGroup = &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353}
	service   = dnsmessage.MustNewName(wire.Service + ".local.")
)

// link is the runner's place in the multicast group, on the one interface that has the hub's address in its range.
type link struct {
	*net.UDPConn
	own netip.Addr
}

// overhear joins the group, and sets $port and $near, an address on that network.
func (r *run) overhear(context.Context, step) error {
	hub, err := net.ResolveUDPAddr("udp", r.hub.QUIC)
	interfaces, listErr := net.Interfaces()
	if err = cmp.Or(err, listErr); err != nil {
		return err
	}
	for _, candidate := range interfaces {
		addresses, _ := candidate.Addrs() // One that has just gone has none.
		for _, address := range addresses {
			if prefix, _ := netip.ParsePrefix(address.String()); !prefix.Addr().Is4() || !prefix.Contains(hub.AddrPort().Addr().Unmap()) {
				continue
			} else if socket, err := net.ListenMulticastUDP("udp4", &candidate, mdnsGroup); err != nil {
				return Skip("it needs multicast: " + err.Error())
			} else {
				r.link, r.values["near"], r.values["port"] = &link{socket, prefix.Addr()}, prefix.Addr().String(), hub.Port
				r.background.Go(func() { <-r.ctx.Done(); _ = socket.Close() })
				options := ipv4.NewPacketConn(socket)
				return errors.Join(options.SetMulticastLoopback(true), options.SetMulticastTTL(255))
			}
		}
	}
	return Skip("it needs a hub on a local IPv4 network")
}

func (l *link) send(message dnsmessage.Message) error {
	packet, err := message.Pack()
	if err == nil {
		_, err = l.WriteTo(packet, mdnsGroup)
	}
	return err
}

// browse asks for the service, and waits for an advert that matches.
func (r *run) browse(ctx context.Context, s step) error {
	question := dnsmessage.Question{Name: service, Type: dnsmessage.TypePTR, Class: dnsmessage.ClassINET}
	asking, stop := context.WithCancel(ctx)
	defer stop()
	r.background.Go(func() { // A responder may pass over a question within a second of its last answer.
		for asking.Err() == nil && r.link.send(dnsmessage.Message{Questions: []dnsmessage.Question{question}}) == nil {
			select {
			case <-time.After(1100 * time.Millisecond):
			case <-asking.Done():
			}
		}
	})
	return r.advertised(ctx, s)
}

// advertised waits for an advert that matches, and asks for none. Other hubs' are passed over.
func (r *run) advertised(ctx context.Context, s step) error {
	deadline, _ := ctx.Deadline()
	nearest := errors.New("none was heard")
	for packet, _ := make([]byte, 9000), r.link.SetReadDeadline(deadline); ; {
		size, err := r.link.Read(packet)
		if err != nil {
			return nearest
		}
		var message dnsmessage.Message
		if message.Unpack(packet[:size]) != nil || !message.Response {
			continue
		}
		heard := readAdvert(message)
		if err := r.match(s.Value, heard); err == nil {
			return nil
		} else if r.match(s.Value.(map[string]any)["id"], heard["id"]) == nil {
			nearest = err
		}
	}
}

// readAdvert gives the TXT record's pairs and how many there are, with the service, port, address and TTL.
func readAdvert(message dnsmessage.Message) map[string]any {
	heard := map[string]any{}
	for _, record := range append(message.Answers, message.Additionals...) {
		switch body := record.Body.(type) {
		case *dnsmessage.PTRResource:
			heard["service"], heard["ttl"] = record.Header.Name.String(), record.Header.TTL
		case *dnsmessage.SRVResource:
			heard["port"] = body.Port
		case *dnsmessage.AResource:
			heard["address"] = netip.AddrFrom4(body.A).String()
		case *dnsmessage.TXTResource:
			heard["pairs"] = len(body.TXT)
			for _, pair := range body.TXT {
				key, value, _ := strings.Cut(pair, "=")
				heard[key] = value
			}
		}
	}
	return heard
}

// advertise announces a made-up hub.
func (r *run) advertise(_ context.Context, s step) error {
	advert := struct {
		Id, Name, V, Address string
		Port                 uint16
		Ttl                  uint32
		More                 []string
	}{Name: r.peer.Name, V: wire.Version, Address: r.link.own.String(), Port: 9, Ttl: 120}
	err := cmp.Or(decode(s.Value, &advert), decode(s.Terms, &advert))
	address, addressErr := netip.ParseAddr(advert.Address)
	if err = cmp.Or(err, addressErr); err != nil {
		return err
	}
	instance := dnsmessage.MustNewName(fmt.Sprintf("raw-%.16s.%s", advert.Id, service))
	host := dnsmessage.MustNewName(fmt.Sprintf("raw-%.16s.local.", advert.Id))
	record := func(name dnsmessage.Name, body dnsmessage.ResourceBody) dnsmessage.Resource {
		return dnsmessage.Resource{Header: dnsmessage.ResourceHeader{Name: name, Class: dnsmessage.ClassINET, TTL: advert.Ttl}, Body: body}
	}
	return r.link.send(dnsmessage.Message{Header: dnsmessage.Header{Response: true, Authoritative: true}, Answers: []dnsmessage.Resource{
		record(service, &dnsmessage.PTRResource{PTR: instance}),
		record(instance, &dnsmessage.SRVResource{Target: host, Port: advert.Port}),
		record(instance, &dnsmessage.TXTResource{TXT: append(advert.More, "id="+advert.Id, "name="+advert.Name, "v="+advert.V)}),
		record(host, &dnsmessage.AResource{A: address.As4()}),
	}})
}
