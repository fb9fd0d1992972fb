package discovery

import (
	"context"
	"encoding/hex"
	"net"
	"net/netip"
	"strconv"
	"time"

	"github.com/pion/logging"
	"github.com/pion/mdns/v2"
	"golang.org/x/net/ipv4"

	"github.com/hubbub/hubbub/protocol/wire"
)

// session is pion/mdns, running on one plan.
type session struct {
	plan         *plan
	conn         *mdns.Conn
	announced    int
	browsed      time.Time
	stopBrowsing context.CancelFunc
}

func start(p *plan, hear func(Hub, netip.AddrPort)) (*session, error) {
	socket, err := net.ListenUDP("udp4", Group)
	if err != nil {
		return nil, err
	}
	conn, err := mdns.NewServer(ipv4.NewPacketConn(socket), nil, p.options()...)
	if err != nil {
		_ = socket.Close()
		return nil, err
	}
	conn.OnServiceDiscovered(func(event mdns.ServiceEvent) {
		if hub, ok := readAdvert(event.Instance); ok && p.onLink(event.Addr) {
			hear(hub, netip.AddrPortFrom(event.Addr, event.Instance.Port))
		}
	})
	s := &session{plan: p, conn: conn, stopBrowsing: func() {}}
	s.refresh()
	return s, nil
}

func (p *plan) options() []mdns.ServerOption {
	var interfaces []net.Interface
	for _, network := range p.networks {
		interfaces = append(interfaces, network.Interface)
	}
	options := []mdns.ServerOption{
		mdns.WithInterfaces(interfaces...),
		mdns.WithIncludeLoopback(true),
		mdns.WithQueryInterval(time.Hour), // refresh does the asking.
		mdns.WithCacheRefresh(false),
		mdns.WithResponseTTL(recordTTL),
		mdns.WithLoggerFactory(&logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled}),
	}
	if !p.visible {
		return options
	}
	service := mdns.ServiceInstance{Instance: p.instance(), Service: wire.Service, Port: p.listen.Port()}
	for _, pair := range p.text() {
		service.Text = append(service.Text, mdns.NewTXTString(pair[0], pair[1]))
	}
	if !p.listen.Addr().IsUnspecified() {
		options = append(options, mdns.WithLocalAddress(p.listen.Addr().AsSlice()))
	}
	return append(options, mdns.WithLocalNames(p.host()), mdns.WithService(service))
}

// refresh sends what is due. A browse reports each hub only once, so learning
// who is still there takes a new one. The first round goes twice, in case of loss.
func (s *session) refresh() {
	starting := s.announced < 2
	if starting || time.Since(s.browsed) >= browseEvery {
		s.stopBrowsing()
		var ctx context.Context
		ctx, s.stopBrowsing = context.WithCancel(context.Background())
		_ = s.conn.Browse(ctx, wire.Service) // It fails only once closed.
		s.browsed = time.Now()
	}
	if starting {
		s.plan.announce(s.plan.listen.Port(), recordTTL)
		s.announced++
	}
}

func (s *session) stop() {
	if s != nil {
		s.stopBrowsing()
		_ = s.conn.Close()
		s.plan.announce(0, 0)
	}
}

// readAdvert checks what a browse found: pion reports every service that it overhears.
func readAdvert(service mdns.ServiceInstance) (hub Hub, ok bool) {
	text := map[string]string{}
	for _, entry := range service.Text {
		text[entry.Key] = string(entry.Value)
	}
	id, idErr := hex.DecodeString(text["id"])
	_, versionErr := strconv.ParseUint(text["v"], 10, 16)
	hub = Hub{ID: text["id"], Name: text["name"], Protocol: text["v"]}
	return hub, service.Service == wire.Service && idErr == nil && len(id) == 16 && versionErr == nil && wire.ValidName(hub.Name)
}
