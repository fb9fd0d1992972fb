package document

import (
	"context"
	"fmt"
	"net/url"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	// MaxInline is the most text in one answer for a coding agent. A larger body is given by its URL.
	MaxInline = 4 << 20
	// maxBuilders bounds the pairs of texts that one request holds beyond its answer.
	maxBuilders = 4
)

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

// Updates gives a project's unread updates, oldest first.
func (d *Documents) Updates(who auth.Caller, id string, wanted Wanted) ([]Update, error) {
	unread, err := d.backlog(who, id)
	if err != nil {
		return nil, err
	}
	b := batch{unread: unread, wanted: wanted}
	var builders errgroup.Group
	for range min(runtime.GOMAXPROCS(0), maxBuilders, unread.count()) {
		builders.Go(func() error { return d.store.View(b.build) })
	}
	if err := builders.Wait(); err != nil {
		return nil, err
	}
	updates, room := []Update{}, MaxInline
	for _, u := range b.updates {
		if room -= u.size; room < 0 && len(updates) > 0 {
			break
		}
		updates = append(updates, u.Update)
	}
	if len(updates) < len(b.updates) || b.unread.count() > 0 {
		updates[len(updates)-1].More = true
	}
	return updates, nil
}

// batch is the updates of one answer, which several goroutines build. What they read
// is never changed, so each can have a snapshot of its own.
type batch struct {
	wanted Wanted

	mu      sync.Mutex
	unread  backlog
	updates []*sizedUpdate // in order
	size    int
}

type sizedUpdate struct {
	Update
	size int
}

func (b *batch) build(s *store.Snapshot) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for read := (texts{Snapshot: s}); b.size <= MaxInline; {
		next, found := b.unread.take(s, b.wanted.Merged)
		if !found {
			break
		}
		u := new(sizedUpdate)
		b.updates = append(b.updates, u)
		b.mu.Unlock()
		u.Update, u.size = next.update(b.unread.project, &read, b.wanted)
		b.mu.Lock()
		b.size += u.size
	}
	return nil
}

// Unread counts a project's unread updates.
func (d *Documents) Unread(who auth.Caller, id string) (int, error) {
	unread, err := d.backlog(who, id)
	return unread.count(), err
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
	stop, err := d.store.Notify(updatesPrefix+id, news)
	if err != nil {
		return nil, err
	}
	defer stop()
	for {
		news.Wait(ctx)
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
		b := p.backlog(&tx.Snapshot)
		one, through := oneUpdate.seq(p, update, b.head), mergedUpdates.seq(p, update, b.head)
		switch {
		case one > 0:
			b.read = b.read.with(one, one)
		case through > 0:
			b.cover(&tx.Snapshot, b.notice(&tx.Snapshot, through).DocID, through)
		default:
			return Acknowledged{}, NotificationNotFound.Errorf("%s has no update with that update_id", p.Name)
		}
		tx.Put(updatesPrefix+p.ID, b.read)
		return Acknowledged{"ok", update}, nil
	})
}
