package peer

import (
	"crypto/ed25519"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

const (
	peerPrefix   = "peer/"        // hub id → record
	agentsPrefix = "peer-agents/" // hub id → its public agents, which can be too many to read for each stream
	keyPrefix    = "peer-key/"    // a pair key's server name → hub id
	namePrefix   = "peer-name/"   // local name, in lower case → hub id
	invitePrefix = "peer-invite/" // a code's server name → invite
)

// record is what the store holds of a peer.
type record struct {
	Identity ed25519.PublicKey
	Name     string // the local name
	OwnName  string // what the peer calls itself
	Role     wire.Role
	Key      wire.PSK
	Paired   time.Time
	Addrs    []netip.AddrPort // where it has been reached, latest first
	// Invite is the code that made Key, until Key has carried a connection.
	Invite string
	// Gone is set once the peer has said that it removed this hub.
	Gone bool
}

func (r *record) id() string { return wire.HubID(r.Identity) }

func (r *record) reachedAt(addr netip.AddrPort) {
	const kept = 4
	others := slices.DeleteFunc(r.Addrs, func(known netip.AddrPort) bool { return known == addr })
	r.Addrs = append([]netip.AddrPort{addr}, others[:min(len(others), kept-1)]...)
}

// pair stores a new pairing, in place of any earlier one with the same identity.
// A Name in r is a person's choice.
func pair(tx *store.Tx, r *record, by auth.Caller) error {
	var before record
	if tx.Get(peerPrefix+r.id(), &before) {
		tx.Delete(keyPrefix + before.Key.ServerName())
		if before.Invite != r.Invite {
			tx.Delete(invitePrefix + before.Invite)
		}
	}
	switch {
	case r.Name != "":
		if err := checkChosenName(&tx.Snapshot, r.Name, r.id()); err != nil {
			return err
		}
	case before.Name != "":
		r.Name = before.Name
	default:
		r.Name = freeName(tx, r.OwnName, r.id())
	}
	r.Paired = time.Now().UTC()
	tx.Put(peerPrefix+r.id(), r)
	tx.Put(keyPrefix+r.Key.ServerName(), r.id())
	tx.Put(namePrefix+strings.ToLower(r.Name), r.id())
	by.Audit(tx, "pair", r.Name+" "+r.id())
	return nil
}

// freeName makes a hub's own name unique. A name stays bound after its peer is
// removed, since agent files may still give rights to it.
func freeName(tx *store.Tx, wanted, id string) string {
	stem := strings.ToValidUTF8(wanted[:min(len(wanted), wire.MaxName-8)], "")
	for name, i := wanted, 2; ; name, i = fmt.Sprintf("%s-%d", stem, i), i+1 {
		var holder string
		if !tx.Get(namePrefix+strings.ToLower(name), &holder) || holder == id {
			return name
		}
	}
}

// checkChosenName lets a person give a peer any name that no other present peer has.
func checkChosenName(s *store.Snapshot, name, id string) error {
	if name != "" && !wire.ValidName(name) {
		return refusal.Invalid.Errorf("%q cannot be a name: use letters, digits, \"-\", \"_\" and \".\"", name)
	}
	if holder := named(s, name); holder != nil && holder.id() != id {
		return refusal.Conflict.Errorf("a peer is already named %s; choose another name or, to pair with that peer again, give none", name)
	}
	return nil
}

// named gives the present peer with a local name, or nil.
func named(s *store.Snapshot, name string) *record {
	var id string
	var r record
	if s.Get(namePrefix+strings.ToLower(name), &id) && s.Get(peerPrefix+id, &r) && strings.EqualFold(r.Name, name) {
		return &r
	}
	return nil
}

// record gives a peer's record, or ErrRemoved.
func (n *Network) record(id string) (r *record, err error) {
	err = n.store.View(func(s *store.Snapshot) error {
		if !s.Get(peerPrefix+id, &r) {
			return ErrRemoved
		}
		return nil
	})
	return r, err
}

// amend changes a peer's record, unless the peer has been removed or paired again since r was read.
func (n *Network) amend(r *record, change func(*store.Tx, *record)) error {
	return n.store.Update(func(tx *store.Tx) error {
		var now record
		if !tx.Get(peerPrefix+r.id(), &now) || !slices.Equal(now.Key, r.Key) {
			return ErrRemoved
		}
		change(tx, &now)
		tx.Put(peerPrefix+r.id(), now)
		return nil
	})
}
