package document

import (
	"strconv"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	updatesPrefix = "updates/" // project's id: its stream of notices, and its marks on them
	noticesPrefix = "notices/" // project's id/doc_id#place, for each of those notices
)

// notice is an entry of a subscriber's stream. A deletion has no version.
type notice struct {
	DocID   ID
	Version int `json:",omitempty"`
	// Revived says that it follows a deletion, so that a subscriber has no copy to apply a diff to.
	Revived bool `json:",omitempty"`
}

func noticesOf(subscriber string, id ID) string {
	return noticesPrefix + subscriber + "/" + string(id) + "#"
}

func notify(tx *store.Tx, owner project, n notice) {
	body := store.JSON(n)
	for _, subscriber := range subscribersOf(&tx.Snapshot, owner, n.DocID) {
		n.list(tx, subscriber, tx.Append(updatesPrefix+subscriber, body).Seq)
	}
}

func (n notice) list(tx *store.Tx, subscriber string, seq uint64) {
	tx.Put(noticesOf(subscriber, n.DocID)+placeOf(seq), true)
}

// backlog is the notices that a project had not read at one time. Its methods change nothing in the store.
type backlog struct {
	project project
	head    uint64
	read    marks
}

func (p project) backlog(s *store.Snapshot) backlog {
	return backlog{p, s.Head(updatesPrefix + p.ID).Seq, marksAt(s, updatesPrefix+p.ID)}
}

func (d *Documents) backlog(who auth.Caller, id string) (backlog, error) {
	return inProject(d, who, id, func(s *store.Snapshot, p project) (backlog, error) { return p.backlog(s), nil })
}

func (b *backlog) count() int { return b.read.left(b.head) }

func (b *backlog) notice(s *store.Snapshot, seq uint64) notice {
	return entryAt[notice](s, updatesPrefix+b.project.ID, seq)
}

// pending is one or more notices of one document.
type pending struct {
	seq         uint64 // of the last
	first, last notice
}

// take removes the oldest notice and, if they are to be merged, the others of its document.
func (b *backlog) take(s *store.Snapshot, merged bool) (next pending, found bool) {
	seq := b.read.firstGap()
	if seq > b.head {
		return next, false
	}
	n := b.notice(s, seq)
	if b.read = b.read.with(seq, seq); merged {
		if last := b.cover(s, n.DocID, b.head); last > 0 {
			return pending{last, n, b.notice(s, last)}, true
		}
	}
	return pending{seq, n, n}, true
}

// cover removes a document's notices up to one, and gives the last that it has removed, or 0.
func (b *backlog) cover(s *store.Snapshot, id ID, through uint64) (last uint64) {
	for place := range s.Scan(noticesOf(b.project.ID, id), placeOf(b.read.firstGap()), store.Ascending) {
		seq, _ := strconv.ParseUint(place, 16, 64) // The hub wrote it.
		if seq > through {
			break
		} else if !b.read.has(seq) {
			b.read, last = b.read.with(seq, seq), seq
		}
	}
	return last
}
