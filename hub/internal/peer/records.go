package peer

import (
	"crypto/ed25519"
	"net/netip"
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

const (
	peerPrefix   = "peer/"        // hub id → record
	agentsPrefix = "peer-agents/" // hub id → its public agents, which can be too many to read for each stream
	keyPrefix    = "peer-key/"    // a pair key's server name → hub id
	namePrefix   = "peer-name/"   // local name, folded → hub id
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
	tx.Put(namePrefix+fold(r.Name), r.id())
	by.Audit(tx, "pair", r.Name+" "+r.id())
	return nil
}

// record gives a peer's record, or ErrRemoved.
func (n *Network) record(id string) (r *record, err error) {
	found, err := n.store.Get(peerPrefix+id, &r)
	if err == nil && !found {
		err = ErrRemoved
	}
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
