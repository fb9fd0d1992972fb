package doctor

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/peer"
)

func (v visit) network() []Finding {
	e, err := v.Peers.Examine(v.ctx, v.files.Settings)
	if err != nil {
		return []Finding{found("peer port", Problem, "%v", err)}
	}
	return []Finding{v.multicast(e), firewall(e), buffers(e)}
}

func (v visit) multicast(e peer.Examination) Finding {
	const check = "multicast"
	switch {
	case v.files.Discovery == config.Off:
		return found(check, Unchecked, "discovery is off")
	case e.Unusable != nil:
		return found(check, Problem, "%v", e.Unusable).cure("name one that is; or set `discovery: off`, and pair with `hubbub peer join CODE --addr HOST:PORT`")
	case e.Interfaces == nil:
		return found(check, Warning, "only loopback can be used, so no other machine is found").cure("connect to a network, and check `quic:` and `discovery_interfaces:`")
	case e.Deaf != nil:
		return found(check, Problem, "mDNS does not arrive on %s", commas(e.Deaf)).cure("let UDP port 5353 in, as by `ufw allow 5353/udp` or `firewall-cmd --permanent --add-service=mdns`")
	}
	return found(check, OK, "this machine lets mDNS in on %s; a switch or a Wi-Fi may still drop it", commas(e.Interfaces))
}

func firewall(e peer.Examination) Finding {
	const check = "firewall"
	switch port := e.Addr.Port(); {
	case e.Addr.Addr().IsLoopback():
		return found(check, Warning, "the hub takes peers only from this machine, at %s", e.Addr).cure("for others, remove `quic:` from %s", config.SettingsFile)
	case runtime.GOOS != "linux" || !e.Addr.Addr().IsUnspecified() || e.Interfaces == nil:
		return found(check, Unchecked, "it must let UDP port %d in, unless every peer's does", port)
	case e.Closed != nil:
		return found(check, Warning, "UDP port %d seems closed on %s, so this hub meets only the peers that it can call", port, commas(e.Closed)).
			cure("let it in, as by `ufw allow %d/udp` or `firewall-cmd --permanent --add-port=%[1]d/udp`", port)
	default:
		return found(check, OK, "this machine lets UDP port %d in on %s", port, commas(e.Interfaces))
	}
}

func buffers(e peer.Examination) Finding {
	const check = "UDP buffers"
	if e.Buffer >= peer.WantedBuffer {
		return found(check, OK, "%s", config.Size(e.Buffer))
	}
	setting := "net.core.rmem_max=7500000 net.core.wmem_max=7500000"
	if runtime.GOOS != "linux" {
		setting = "kern.ipc.maxsockbuf=8441037"
	}
	return found(check, Warning, "%s, where QUIC wants %s, so a burst from a peer can be dropped and sent again", config.Size(e.Buffer), config.Size(peer.WantedBuffer)).
		cure("as root, and outside any container, run `sysctl -w %s`, and restart the hub", setting)
}

func (v visit) peers() (findings []Finding) {
	if v.Peers == nil {
		return []Finding{found("peers", Unchecked, "the hub is not running")}
	}
	peers, err := v.Peers.List(v.who)
	if err != nil {
		return []Finding{found("peers", Problem, "%v", err)}
	}
	for _, p := range peers {
		if !p.Online {
			findings = append(findings, found("peers", Warning, "%s, last at %s, is offline: %s", p.Name, p.Address, cmp.Or(p.Problem, "it has not answered yet")).
				cure("if its hub is running, run `hubbub doctor` there"))
		}
	}
	if findings == nil {
		return []Finding{found("peers", OK, "%d of %[1]d online", len(peers))}
	}
	return findings
}

func commas(words []string) string { return strings.Join(words, ", ") }
