package document

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/diff"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Ref names a document for a reader.
type Ref struct {
	DocID ID
	// Space, or the space of the project Reader, must hold the document. Either may be left out.
	Space, Reader string
}

func noDocument(id ID) error { return DocNotFound.Errorf("there is no document %.200s", id) }

// reading is a document that a caller may read.
type reading struct {
	*store.Snapshot
	document
	exists bool
	drafts bool // they may see its drafts too
}

func reads[T any](d *Documents, who auth.Caller, ref Ref, read func(reading) (T, error)) (T, error) {
	return store.Read(d.store, func(s *store.Snapshot) (none T, err error) {
		var reader project
		var space Space
		if ref.Reader != "" {
			reader, err = findProject(s, who, ref.Reader)
		}
		if ref.Space != "" && err == nil {
			space, err = findSpace(s, who, ref.Space)
		}
		if err = cmp.Or(err, ref.DocID.check()); err != nil {
			return none, err
		}
		owner, err := findProject(s, who, ref.DocID.Project())
		if err != nil || cmp.Or(reader.Space, space.ID, owner.Space) != owner.Space {
			return none, noDocument(ref.DocID)
		}
		r := reading{Snapshot: s, drafts: seesDrafts(who, owner) && cmp.Or(reader.ID, owner.ID) == owner.ID}
		if r.document, r.exists = documentOf(s, ref.DocID); r.Latest == 0 && (r.Last == 0 || !r.drafts) {
			return none, noDocument(ref.DocID)
		}
		return read(r)
	})
}

func seesDrafts(who auth.Caller, p project) bool {
	return who.Scope >= auth.Read || who.Writes(p.Space, p.ID)
}

// version gives a version by its number, even of a deleted document, or with 0 the latest.
func (r reading) version(number int) (version, error) {
	if number == 0 && !r.exists {
		return version{}, DocNotFound.Errorf("%s has been deleted; its versions can still be read by their numbers", r.ID)
	}
	v, exists := versionOf(r.Snapshot, r.ID, cmp.Or(number, r.Latest, r.Last))
	if !exists || v.Status == Draft && !r.drafts {
		return version{}, VersionNotFound.Errorf("%s has no version %d; its latest is %d", r.ID, number, r.Latest)
	}
	return v, nil
}

// Content is a version with its text.
type Content struct {
	Version
	Text string `json:"content"`
}

// Get gives a version, or with 0 the latest.
func (d *Documents) Get(who auth.Caller, ref Ref, number int) (Content, error) {
	return reads(d, who, ref, func(r reading) (Content, error) {
		v, err := r.version(number)
		return Content{v.Version, v.text(r.Snapshot)}, err
	})
}

// Versions gives a page of a document's history, oldest first, from a number on. After the last page, next is 0.
func (d *Documents) Versions(who auth.Caller, ref Ref, from uint64, limit int) (versions []Version, next uint64, err error) {
	versions, err = reads(d, who, ref, func(r reading) ([]Version, error) {
		page := []Version{}
		for v := range r.versions(fmt.Sprintf("%010d", min(from, math.MaxUint32)), store.Ascending) {
			if len(page) == limit {
				next = uint64(v.Number)
				break
			}
			page = append(page, v)
		}
		return page, nil
	})
	return versions, next, err
}

// versions yields those that the caller may see.
func (r reading) versions(from string, order store.Order) iter.Seq[Version] {
	return func(yield func(Version) bool) {
		prefix := versionPrefix + string(r.ID) + "#"
		for number := range r.Scan(prefix, from, order) {
			var v Version
			if r.Get(prefix+number, &v); (v.Status != Draft || r.drafts) && !yield(v) {
				return
			}
		}
	}
}

// History is how a document stands.
type History struct {
	// Newest has at least one version, and the last first.
	Newest []Version
	// Latest is the highest version that is published.
	Latest  int
	Deleted bool
}

// History gives a document's, with up to so many versions.
func (d *Documents) History(who auth.Caller, ref Ref, limit int) (History, error) {
	return reads(d, who, ref, func(r reading) (History, error) {
		h := History{Latest: r.Latest, Deleted: !r.exists}
		for v := range r.versions("", store.Descending) {
			if h.Newest = append(h.Newest, v); len(h.Newest) >= limit {
				break
			}
		}
		return h, nil
	})
}

// Diff is what `patch` needs to make one version of another.
type Diff struct {
	Diff   string `json:"diff"`
	From   int    `json:"from"`
	To     int    `json:"to"`
	Origin string `json:"origin,omitempty"`
}

// Diff compares two versions. By default to is the latest, and from the one before to.
func (d *Documents) Diff(who auth.Caller, ref Ref, from, to int) (Diff, error) {
	return reads(d, who, ref, func(r reading) (Diff, error) {
		after, err := r.version(to)
		if from = cmp.Or(from, after.Previous); err != nil || from == 0 {
			return Diff{To: after.Number, Origin: after.Origin}, err
		}
		before, err := r.version(from)
		return Diff{unified(before, after, before.text(r.Snapshot), after.text(r.Snapshot)), from, after.Number, after.Origin}, err
	})
}

func unified(before, after version, old, text string) string {
	label := func(v version) string { return fmt.Sprintf("%s\tv%d", after.DocID, v.Number) }
	return diff.Unified(label(before), label(after), old, text)
}

// Listed is a document in its project's list.
type Listed struct {
	DocID   ID        `json:"doc_id"`
	Type    string    `json:"doc_type"`
	Latest  int       `json:"latest_version" doc:"Of those that are published. 0 if there is only a draft"`
	Variant *string   `json:"doc_variant"`
	Created time.Time `json:"created_at"`
	Draft   int       `json:"draft_version,omitempty" doc:"A draft that is newer"`
	Origin  string    `json:"origin,omitempty"`
}

// List gives a project's documents, by their ids.
func (d *Documents) List(who auth.Caller, id string) ([]Listed, error) {
	return inProject(d, who, id, func(s *store.Snapshot, p project) ([]Listed, error) { return p.list(s, seesDrafts(who, p)), nil })
}

// ListFrom is a page of List, from a document's name on. After the last page, next is "".
func (d *Documents) ListFrom(who auth.Caller, id, from string, limit int) (listed []Listed, next string, err error) {
	listed, err = inProject(d, who, id, func(s *store.Snapshot, p project) (page []Listed, _ error) {
		page, next = p.listFrom(s, seesDrafts(who, p), from, limit)
		return page, nil
	})
	return listed, next, err
}

func (p project) list(s *store.Snapshot, drafts bool) []Listed {
	all, _ := p.listFrom(s, drafts, "", math.MaxInt)
	return all
}

func (p project) listFrom(s *store.Snapshot, drafts bool, from string, limit int) (page []Listed, next string) {
	page = []Listed{}
	for name := range s.Scan(documentPrefix+p.ID+"/", from, store.Ascending) {
		doc, exists := documentOf(s, ID(p.ID+"/"+name))
		if !exists || !drafts && doc.Latest == 0 {
			continue
		} else if len(page) == limit {
			return page, name
		}
		listed := Listed{DocID: doc.ID, Type: doc.ID.Type(), Latest: doc.Latest, Variant: doc.ID.variant(), Created: doc.Created, Origin: p.Origin}
		if drafts {
			listed.Draft = doc.draft(s)
		}
		page = append(page, listed)
	}
	return page, ""
}
