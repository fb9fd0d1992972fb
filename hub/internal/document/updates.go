package document

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/url"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	updatesPrefix = "updates/" // project's id: its stream of notices, and its marks on them
	// MaxInline is the most text in one answer for a coding agent. A larger body is given by its URL.
	MaxInline = 4 << 20
)

// notice is an entry of a subscriber's stream. A deletion has no version.
type notice struct {
	DocID   ID
	Version int `json:",omitempty"`
	// Revived says that it follows a deletion, so that a subscriber has no copy to apply a diff to.
	Revived bool `json:",omitempty"`
}

func notify(tx *store.Tx, owner project, n notice) {
	for _, subscriber := range subscribersOf(&tx.Snapshot, owner, n.DocID) {
		tx.AppendJSON(updatesPrefix+subscriber, n)
	}
}

// Update is a change that a subscriber has not acknowledged.
type Update struct {
	ID         string  `json:"update_id"`
	DocID      ID      `json:"doc_id"`
	Type       string  `json:"doc_type"`
	From       int     `json:"from_version" doc:"The one that the diff applies to"`
	Version    int     `json:"new_version" doc:"0 if the document was deleted"`
	Diff       *string `json:"diff"`
	Content    *string `json:"latest_content" doc:"That of new_version"`
	DiffURL    string  `json:"diff_url,omitempty" doc:"In place of a diff that is too large"`
	ContentURL string  `json:"content_url,omitempty" doc:"In place of content that is too large, or was not asked for"`
	Origin     string  `json:"origin,omitempty"`
	More       bool    `json:"more,omitempty" doc:"On the last of a list that was cut short: acknowledge these, and ask again"`
}

// Wanted says how a project wants its updates.
type Wanted struct {
	// Merged gives one diff for each document, across all its unread versions, and no content.
	Merged bool
	// URL is where the caller reaches this hub.
	URL string
}

// pending is one or more notices of one document.
type pending struct {
	seq         uint64 // of the last
	first, last notice
}

// Updates gives a project's unread updates, oldest first.
func (d *Documents) Updates(who auth.Caller, id string, wanted Wanted) ([]Update, error) {
	return inProject(d, who, id, func(s *store.Snapshot, p project) ([]Update, error) {
		updates, room, read := []Update{}, MaxInline, texts{Snapshot: s}
		for next := range p.unread(s, wanted.Merged) {
			u, size := next.update(p, &read, wanted)
			if room -= size; room < 0 && len(updates) > 0 {
				updates[len(updates)-1].More = true
				break
			}
			updates = append(updates, u)
		}
		return updates, nil
	})
}

func (p project) unread(s *store.Snapshot, merged bool) iter.Seq[pending] {
	return func(yield func(pending) bool) {
		var all []pending
		at := map[ID]int{}
		for seq, n := range waiting[notice](s, updatesPrefix+p.ID, updatesPrefix+p.ID) {
			if i, known := at[n.DocID]; known {
				all[i].seq, all[i].last = seq, n
			} else if merged {
				at[n.DocID], all = len(all), append(all, pending{seq, n, n})
			} else if !yield(pending{seq, n, n}) {
				return
			}
		}
		slices.Values(all)(yield)
	}
}

// Unread counts a project's unread updates.
func (d *Documents) Unread(who auth.Caller, id string) (int, error) {
	return inProject(d, who, id, func(s *store.Snapshot, p project) (int, error) {
		unread := s.Head(updatesPrefix + p.ID).Seq
		for _, read := range marksAt(s, updatesPrefix+p.ID) {
			unread -= read[1] - read[0] + 1
		}
		return int(unread), nil
	})
}

// texts remembers the last text that it read, which is often the next diff's old side.
type texts struct {
	*store.Snapshot
	body, text string
}

func (t *texts) of(v version) string {
	if t.body != v.Body {
		t.body, t.text = v.Body, v.text(t.Snapshot)
	}
	return t.text
}

// update also gives the bytes that it takes up.
func (n pending) update(p project, read *texts, wanted Wanted) (u Update, size int) {
	const overhead = 400
	id := n.last.DocID
	u = Update{ID: map[bool]series{true: mergedUpdates, false: oneUpdate}[wanted.Merged].id(p, n.seq), DocID: id, Type: id.Type(), Version: n.last.Version}
	after, _ := versionOf(read.Snapshot, id, n.last.Version)
	if u.Origin = after.Origin; u.Version == 0 {
		var owner project
		read.Get(projectPrefix+id.Project(), &owner)
		u.Origin = owner.Origin
		return u, overhead
	}
	first, _ := versionOf(read.Snapshot, id, n.first.Version)
	if n.first.Revived {
		first.Previous = 0
	}
	before, hasBefore := versionOf(read.Snapshot, id, first.Previous)
	old, text, changes := read.of(before), read.of(after), ""
	if u.From = before.Number; hasBefore || wanted.Merged { // With no content beside it, a first version's diff must hold all of it.
		changes = unified(before, after, old, text)
	}
	if size = len(changes); size <= MaxInline {
		u.Diff = &changes
	} else if size = 0; hasBefore {
		u.DiffURL = fmt.Sprintf("%s/diff?from=%d&to=%d&raw=true", URLOf(wanted.URL, id), u.From, u.Version)
	}
	if wanted.Merged || size+len(text) > MaxInline {
		u.ContentURL = after.URL(wanted.URL)
	} else {
		u.Content, size = &text, size+len(text)
	}
	return u, size + overhead
}

// URLOf gives a document's place in the API of the hub at base.
func URLOf(base string, id ID) string {
	return base + (&url.URL{Path: "/api/documents/" + string(id)}).EscapedPath()
}

// URL gives where the hub at base serves the version's text.
func (v Version) URL(base string) string {
	return fmt.Sprintf("%s?version=%d&raw=true", URLOf(base, v.DocID), v.Number)
}

// AwaitUpdates is Updates, once there is one or ctx has ended.
func (d *Documents) AwaitUpdates(ctx context.Context, who auth.Caller, id string, wanted Wanted) ([]Update, error) {
	if _, err := d.Project(who, id); err != nil {
		return nil, err
	}
	news := background.NewSignal()
	follower, err := d.store.Follow(updatesPrefix+id, 0, news)
	if err != nil {
		return nil, err
	}
	defer follower.Close()
	for {
		select {
		case <-news:
		case <-ctx.Done():
		}
		if updates, err := d.Updates(who, id, wanted); len(updates) > 0 || err != nil || ctx.Err() != nil {
			return updates, err
		}
	}
}

// Acknowledged is the result of Acknowledge.
type Acknowledged struct {
	Status string `json:"status" enum:"ok"`
	ID     string `json:"update_id"`
}

// Acknowledge marks an update as read or, for a merged one, all that it covers.
func (d *Documents) Acknowledge(who auth.Caller, id, update string) (Acknowledged, error) {
	return asProject(d, who, id, func(tx *store.Tx, p project) (Acknowledged, error) {
		key := updatesPrefix + p.ID
		head, read := tx.Head(key).Seq, marksAt(&tx.Snapshot, key)
		one, through := oneUpdate.seq(p, update, head), mergedUpdates.seq(p, update, head)
		switch {
		case one > 0:
			read = read.with(one, one)
		case through == 0:
			return Acknowledged{}, NotificationNotFound.Errorf("%s has no update with that update_id", p.Name)
		default:
			var last notice
			_ = json.Unmarshal(tx.Entry(key, through).GetBody(), &last) // A failed read fails the transaction.
			for seq, n := range waiting[notice](&tx.Snapshot, key, key) {
				if seq > through {
					break
				} else if n.DocID == last.DocID {
					read = read.with(seq, seq)
				}
			}
		}
		tx.Put(key, read)
		return Acknowledged{"ok", update}, nil
	})
}
