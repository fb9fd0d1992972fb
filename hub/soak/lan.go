package main

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// lan is the switch between the hubs. It drops frames by nftables, which more kernels have than netem.
type lan struct{ *machine }

// The ways in which the switch drops frames. Each is a chain with a counter.
const (
	loss      = "loss"
	partition = "partition"
)

func newLAN() (lan, error) {
	m, err := newMachine()
	if err != nil {
		return lan{}, err
	}
	// On some kernels, a chain that is older than the bridge sees none of its frames.
	if err := m.ip("link add lan up type bridge mcast_snooping 0"); err != nil {
		return lan{}, err
	}
	rules := []string{"add table bridge soak"}
	for _, way := range []string{loss, partition} {
		rules = append(rules, "add counter bridge soak "+way, "add chain bridge soak "+way+" { type filter hook forward priority 0; }")
	}
	_, err = m.nft(rules...)
	return lan{m}, err
}

// plug gives a hub a port of its own name.
func (l lan) plug(h *hub) error {
	err := h.ip("link set lo up", fmt.Sprintf("link add eth0 up type veth peer name %s netns %d", h.name, l.thread))
	return cmp.Or(err, l.ip("link set "+h.name+" master lan up"), h.move(h.host))
}

// drop replaces what the switch drops in one way.
func (l lan) drop(way string, matches ...string) error {
	rules := []string{"flush chain bridge soak " + way}
	for _, match := range matches {
		rules = append(rules, fmt.Sprintf("add rule bridge soak %s %s counter name %[1]s drop", way, match))
	}
	_, err := l.nft(rules...)
	return err
}

func percent(n int) string { return fmt.Sprint("numgen random mod 100 < ", n) }

func between(from, to []*hub) string {
	return fmt.Sprintf("iifname { %s } oifname { %s }", strings.Join(names(from), ", "), strings.Join(names(to), ", "))
}

var packets = regexp.MustCompile(`packets (\d+)`)

func (l lan) dropped(way string) (int, error) {
	output, err := l.nft("list counter bridge soak " + way)
	found := packets.FindSubmatch(output)
	if found == nil {
		return 0, cmp.Or(err, fmt.Errorf("nft counts no packets in %q", output))
	}
	return strconv.Atoi(string(found[1]))
}
