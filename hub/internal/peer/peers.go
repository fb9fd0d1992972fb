package peer

import (
	"crypto/ed25519"
	"errors"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/peer/discovery"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// ErrRemoved says that one of the two hubs has removed the other.
var ErrRemoved = errors.New("the two hubs are no longer paired")

// Peer is a hub that this one has paired with.
type Peer struct {
	ID       string            `json:"id"`
	Identity ed25519.PublicKey `json:"identity"`
	Name     string            `json:"name" doc:"The local name, bound to the peer's identity at pairing"`
	OwnName  string            `json:"own_name" doc:"What the peer calls itself"`
	Online   bool              `json:"online"`
	Gone     bool              `json:"gone,omitempty" doc:"It has removed this hub"`
	Address  string            `json:"address" doc:"Where it was last reached"`
	Problem  string            `json:"problem,omitempty" doc:"Why it is offline"`
	Paired   time.Time         `json:"paired"`
	Agents   []Agent           `json:"agents"`
}

// Agent is a peer's public agent.
type Agent struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tags        []string `json:"tags,omitempty"`
}

// Nearby is an unpaired hub that mDNS has heard of.
type Nearby = discovery.Hub

// Nearby lists the unpaired hubs on the local network.
func (n *Network) Nearby(who auth.Caller) ([]Nearby, error) {
	if err := who.May(auth.Read); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(n.nearby.Hubs(), func(hub Nearby) bool {
		r, err := n.record(hub.ID)
		return err == nil && !r.Gone
	}), nil
}

// List gives every peer, by name.
func (n *Network) List(who auth.Caller) ([]Peer, error) {
	if err := who.May(auth.Read); err != nil {
		return nil, err
	}
	ids, err := n.store.Names(peerPrefix)
	peers := []Peer{}
	for _, id := range ids {
		if peer, getErr := n.Get(id); getErr == nil {
			peers = append(peers, peer)
		} else if !errors.Is(getErr, ErrRemoved) {
			err = getErr
		}
	}
	slices.SortFunc(peers, func(a, b Peer) int { return strings.Compare(a.Name, b.Name) })
	return peers, err
}

// Find gives the peer with a local name, in any letter case.
func (n *Network) Find(who auth.Caller, name string) (Peer, error) {
	peers, err := n.List(who)
	if err != nil {
		return Peer{}, err
	}
	var names []string
	for _, peer := range peers {
		if SameName(peer.Name, name) {
			return peer, nil
		}
		names = append(names, peer.Name)
	}
	if names == nil {
		return Peer{}, refusal.NotFound.Errorf("this hub has no peers; pair with one by `hubbub peer invite` or `hubbub peer join`")
	}
	return Peer{}, refusal.NotFound.Errorf("no peer is named %q%s", name, refusal.Hint(name, slices.Values(names)))
}

// Get gives the peer with an id, or ErrRemoved.
func (n *Network) Get(id string) (Peer, error) {
	peer, err := n.Identify(id)
	if err == nil {
		_, err = n.store.Get(agentsPrefix+id, &peer.Agents)
	}
	peer.Agents = append([]Agent{}, peer.Agents...)
	return peer, err
}

// Identify is Get without the agents.
func (n *Network) Identify(id string) (Peer, error) {
	r, err := n.record(id)
	if err != nil {
		return Peer{}, err
	}
	peer := Peer{ID: id, Identity: r.Identity, Name: r.Name, OwnName: r.OwnName, Gone: r.Gone, Address: r.Addrs[0].String(), Paired: r.Paired}
	if peer.Online, peer.Problem = n.status(id); r.Gone {
		peer.Problem = "it has removed this hub; pair again, or remove it"
	}
	return peer, nil
}

// Remove forgets a peer's key and closes its connection.
func (n *Network) Remove(who auth.Caller, name string) (Peer, error) {
	if err := who.May(auth.Admin); err != nil {
		return Peer{}, err
	}
	peer, err := n.Find(who, name)
	if err != nil {
		return Peer{}, err
	}
	err = n.store.Update(func(tx *store.Tx) error {
		var r record
		if tx.Get(peerPrefix+peer.ID, &r) {
			tx.Delete(peerPrefix + peer.ID)
			tx.Delete(agentsPrefix + peer.ID)
			tx.Delete(keyPrefix + r.Key.ServerName())
			tx.Delete(invitePrefix + r.Invite)
			n.part(tx, peer.ID)
			who.Audit(tx, "remove peer", r.Name+" "+peer.ID)
		}
		return nil
	})
	n.relink(peer.ID)
	peer.Online = false
	return peer, err
}

// candidates gives the addresses at which a peer may be.
func (n *Network) candidates(r *record) []netip.AddrPort {
	addrs := slices.Clone(r.Addrs)
	for _, hub := range n.nearby.Hubs() {
		if hub.ID == r.id() {
			addrs = append(addrs, hub.Addrs...)
		}
	}
	slices.SortFunc(addrs, netip.AddrPort.Compare)
	return slices.Compact(addrs)
}
