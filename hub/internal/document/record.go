package document

import (
	"fmt"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	documentPrefix = "document/" // doc_id → document
	versionPrefix  = "version/"  // doc_id#number → version
	bodyPrefix     = "body/"     // SHA-256: the stream that holds a text
	changesPrefix  = "changes/"  // project's id: its part of ChangeStream
)

// The statuses of a version, and what a Change can be.
const (
	Draft     = "draft"
	Published = "published"
	Deleted   = "deleted"
)

// document is what is kept of a document besides its versions.
type document struct {
	ID      ID
	Created time.Time
	// Last is its highest version, and Latest its highest published one. Those between are drafts.
	Last, Latest int
	Deleted      bool `json:",omitempty"`
	// Withdrawn is what Latest was when it was last deleted.
	Withdrawn int `json:",omitempty"`
}

// Version describes one version of a document.
type Version struct {
	DocID     ID        `json:"doc_id"`
	Number    int       `json:"version"`
	Previous  int       `json:"previous_version" doc:"The published version before it, or 0"`
	Status    string    `json:"status" enum:"draft,published"`
	Pushed    time.Time `json:"pushed_at"`
	Actor     string    `json:"actor" doc:"The token or the agent that wrote it, or the peer that it came from"`
	Principal string    `json:"principal" doc:"For whom, by the pusher's own word"`
	Size      int       `json:"size"`
	SHA256    string    `json:"sha256"`
	Origin    string    `json:"origin,omitempty" doc:"The peer that has shared it, or whose words it holds"`
}

// version is a Version as it is kept.
type version struct {
	Version
	// Body is the stream that holds its text.
	Body string
}

func versionKey(id ID, number int) string {
	return fmt.Sprintf("%s%s#%010d", versionPrefix, id, number)
}

// placeOf spells a number in placeSize bytes, so that keys are in its order.
func placeOf(n uint64) string { return fmt.Sprintf("%0*x", placeSize, n) }

const placeSize = 16

func versionOf(s *store.Snapshot, id ID, number int) (v version, exists bool) {
	exists = s.GetBy(json.Unmarshal, versionKey(id, number), &v)
	return v, exists
}

func (v version) save(tx *store.Tx) {
	tx.Put(versionKey(v.DocID, v.Number), v)
	v.attribute(tx)
}

func (v version) text(s *store.Snapshot) string { return s.Text(v.Body, v.Size) }

// documentOf gives a document, also when it is deleted or new and so does not exist.
func documentOf(s *store.Snapshot, id ID) (doc document, exists bool) {
	if !s.GetBy(json.Unmarshal, documentPrefix+string(id), &doc) {
		return document{ID: id, Created: time.Now().UTC()}, false
	}
	return doc, !doc.Deleted
}

func (doc document) save(tx *store.Tx) {
	old, _ := documentOf(&tx.Snapshot, doc.ID)
	tx.Put(documentPrefix+string(doc.ID), doc)
	recount(tx, old, doc)
}

func (p project) documents(s *store.Snapshot) []document {
	return slices.DeleteFunc(store.All[document](s, documentPrefix+p.ID+"/"), func(doc document) bool { return doc.Deleted })
}

// ChangeStream holds a Change for each version that is published, and each document that is deleted.
const ChangeStream = "documents"

// Change is an entry of ChangeStream.
type Change struct {
	Status  string `json:"status"`
	Space   string `json:"space_id"`
	DocID   ID     `json:"doc_id"`
	Version int    `json:"version"`
	// Revived says that it follows a deletion.
	Revived bool `json:"revived,omitempty"`
}

// publish makes a version the latest, and tells all who should know.
func (doc *document) publish(tx *store.Tx, p project, v *version) {
	v.Status, v.Previous = Published, doc.Latest
	doc.Last, doc.Latest = max(doc.Last, v.Number), v.Number
	v.save(tx)
	doc.show(tx, p)
	openTasks(tx, p, *v)
}

// show tells of the latest version.
func (doc *document) show(tx *store.Tx, p project) {
	doc.announce(tx, p, Change{Status: Published, Revived: doc.Deleted}, doc.Latest)
}

// draft gives the number of the newest draft if that can still be published, or else 0.
func (doc document) draft(s *store.Snapshot) int {
	if doc.Last > doc.Latest {
		if v, _ := versionOf(s, doc.ID, doc.Last); v.Previous == doc.Latest {
			return doc.Last
		}
	}
	return 0
}

func (doc *document) remove(tx *store.Tx, p project) {
	doc.Withdrawn = doc.Latest
	doc.announce(tx, p, Change{Status: Deleted}, 0)
}

// withdrawn reports whether its document has been deleted since, even if a push has then revived that.
func (v version) withdrawn(s *store.Snapshot) bool {
	doc, exists := documentOf(s, v.DocID)
	return !exists || v.Number <= doc.Withdrawn
}

// announce saves the document, and tells the journal and its subscribers, unless nobody has ever been told of it.
func (doc *document) announce(tx *store.Tx, p project, change Change, version int) {
	doc.Deleted = change.Status == Deleted
	doc.save(tx)
	if doc.Latest > 0 {
		change.Space, change.DocID, change.Version = p.Space, doc.ID, doc.Latest
		tx.AppendJSON(ChangeStream, change)
		tx.AppendJSON(changesPrefix+p.ID, change)
		notify(tx, p, notice{doc.ID, version, change.Revived})
	}
}
