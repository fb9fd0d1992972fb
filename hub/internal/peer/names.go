package peer

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/protocol/wire"
)

// SameName reports whether two local names stand for one peer.
func SameName(a, b string) bool { return fold(a) == fold(b) }

// fold gives what all spellings of a name share, in any case, width or form of its accents.
// Names are kept apart and compared by it alone, or a hub could pass as another by a spelling between the two.
func fold(name string) string {
	caseless := func(s string) string { return strings.ToLower(strings.ToUpper(s)) } // ToLower leaves "ſ" and "ς".
	return caseless(norm.NFKC.String(caseless(name)))
}

// freeName makes a hub's own name unique. A name stays bound after its peer is
// removed, since agent files may still give rights to it.
func freeName(tx *store.Tx, wanted, id string) string {
	stem := words.Cut(wanted, wire.MaxName-8)
	for name, i := wanted, 2; ; name, i = fmt.Sprintf("%s-%d", stem, i), i+1 {
		var holder string
		if !tx.Get(namePrefix+fold(name), &holder) || holder == id {
			return name
		}
	}
}

// checkChosenName lets a person give a peer any name that no other present peer has.
func checkChosenName(s *store.Snapshot, name, id string) error {
	if name != "" && !wire.ValidName(name) {
		return refusal.Invalid.Errorf("%q cannot be a name: use %s", name, config.NameRule)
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
	if s.Get(namePrefix+fold(name), &id) && s.Get(peerPrefix+id, &r) && SameName(r.Name, name) {
		return &r
	}
	return nil
}
