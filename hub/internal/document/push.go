package document

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/document/onboarding"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Push is a new version of a document.
type Push struct {
	Project   string `json:"project_id"`
	DocID     ID     `json:"doc_id"`
	Content   string `json:"content"`
	Base      *int   `json:"base_version,omitempty" doc:"The version that it was made from. If that is not the latest, it is refused"`
	Principal string `json:"principal,omitempty" doc:"For whom it is pushed"`
	// Origin names a peer whose text it holds. Only the hub sets it.
	Origin string `json:"-"`
}

// Receipt is the result of a change to a document.
type Receipt struct {
	Version int                     `json:"version,omitempty"`
	DocID   ID                      `json:"doc_id"`
	Status  string                  `json:"status" enum:"draft,published,deleted"`
	State   *onboarding.StateUpdate `json:"nexus_state_update,omitempty"`
}

// Limit is the size of the largest document.
func (d *Documents) Limit() config.Size { return d.config.Now().Limits.Document }

// TooLarge is the refusal of a document past the Limit.
func (d *Documents) TooLarge() error {
	return refusal.TooLarge.Errorf("a document is at most %s (limits.document); split it into variants", d.Limit())
}

// Push publishes a new version.
func (d *Documents) Push(who auth.Caller, push Push) (Receipt, error) {
	receipt, err := d.write(who, push, Published)
	receipt.State = new(onboarding.Pushed(string(receipt.DocID), receipt.Version))
	return receipt, err
}

func (d *Documents) write(who auth.Caller, push Push, status string) (Receipt, error) {
	for _, field := range [][2]string{{"project_id", push.Project}, {"doc_id", string(push.DocID)}, {"content", push.Content}} {
		if field[1] == "" {
			return Receipt{}, MissingField.Errorf("%s is missing or empty", field[0])
		}
	}
	if config.Size(len(push.Content)) > d.Limit() {
		return Receipt{}, d.TooLarge()
	} else if len(push.Principal) > 200 {
		return Receipt{}, refusal.Invalid.Errorf("principal is over 200 bytes")
	}
	sum := sha256.Sum256([]byte(push.Content))
	hash := hex.EncodeToString(sum[:])
	return asProject(d, who, push.Project, func(tx *store.Tx, p project) (Receipt, error) {
		if err := push.DocID.check(); err != nil {
			return Receipt{}, err
		} else if push.DocID.Project() != p.ID {
			return Receipt{}, InvalidDocID.Errorf("a doc_id starts with the pusher's own project_id, as in %s/%s", p.ID, push.DocID.Name())
		}
		doc, exists := documentOf(&tx.Snapshot, push.DocID)
		if latest, _ := versionOf(&tx.Snapshot, doc.ID, doc.Latest); exists && latest.SHA256 == hash {
			return Receipt{}, doc.refusal(ContentUnchanged, push, "that is the text of the latest version, %d", doc.Latest)
		} else if err := doc.checkBase(&tx.Snapshot, push); err != nil {
			return Receipt{}, err
		}
		v := version{Body: bodyPrefix + hash, Version: Version{
			DocID: doc.ID, Number: doc.Last + 1, Previous: doc.Latest, Status: status, Pushed: time.Now().UTC(),
			Actor: who.Name, Principal: push.Principal, Origin: push.Origin, Size: len(push.Content), SHA256: hash,
		}}
		if tx.Head(v.Body).Seq == 0 {
			tx.AppendText(v.Body, push.Content)
		}
		if status == Published {
			doc.publish(tx, p, &v)
		} else if doc.Last = v.Number; doc.Deleted {
			return Receipt{}, DocNotFound.Errorf("%s has been deleted, and only its project can revive it", doc.ID)
		} else {
			v.save(tx)
			doc.save(tx)
		}
		return Receipt{Version: v.Number, DocID: doc.ID, Status: status}, nil
	})
}

// checkBase takes the latest published version, or the newest draft that was made from that.
func (doc document) checkBase(s *store.Snapshot, push Push) error {
	switch {
	case push.Base == nil || *push.Base > 0 && (*push.Base == doc.Latest || *push.Base == doc.draft(s)):
		return nil
	case doc.Latest == 0:
		return doc.refusal(VersionConflict, push, "%s has no version yet; push it with no base_version", doc.ID)
	}
	return doc.refusal(VersionConflict, push, "this was made from version %d, and the latest is %d; read that, merge, and push again", *push.Base, doc.Latest)
}

func (doc document) refusal(code refusal.Code, push Push, format string, args ...any) error {
	return &refusal.Error{
		Code: code, Message: fmt.Sprintf(format, args...),
		Details: map[string]any{"doc_id": doc.ID, "base_version": push.Base, "server_version": doc.Latest},
	}
}

// asOwner changes a document that exists, for the project that owns it.
func (d *Documents) asOwner(who auth.Caller, owner string, id ID, apply func(*store.Tx, project, document) (Receipt, error)) (Receipt, error) {
	return asProject(d, who, owner, func(tx *store.Tx, p project) (Receipt, error) {
		if err := id.check(); err != nil {
			return Receipt{}, err
		} else if id.Project() != p.ID {
			return Receipt{}, unauthorized(p.ID, "only the project that owns a document can do that")
		}
		doc, exists := documentOf(&tx.Snapshot, id)
		if !exists {
			return Receipt{}, noDocument(id)
		}
		return apply(tx, p, doc)
	})
}

// Delete hides a document, and keeps its history.
func (d *Documents) Delete(who auth.Caller, owner string, id ID) (Receipt, error) {
	return d.asOwner(who, owner, id, func(tx *store.Tx, p project, doc document) (Receipt, error) {
		doc.remove(tx, p)
		return Receipt{DocID: id, Status: Deleted}, nil
	})
}

// Publish makes a draft the latest version, unless that would undo one that was published since the draft was written.
func (d *Documents) Publish(who auth.Caller, owner string, id ID, number int) (Receipt, error) {
	return d.asOwner(who, owner, id, func(tx *store.Tx, p project, doc document) (Receipt, error) {
		switch v, exists := versionOf(&tx.Snapshot, id, number); {
		case !exists:
			return Receipt{}, InvalidTransition.Errorf("%s has no draft %d", id, number)
		case v.Status != Draft:
			return Receipt{}, InvalidTransition.Errorf("version %d is already published", number)
		case v.Previous != doc.Latest:
			return Receipt{}, InvalidTransition.Errorf("version %d has been published since draft %d was written; merge the two, and push that", doc.Latest, number)
		default:
			doc.publish(tx, p, &v)
			return Receipt{Version: number, DocID: id, Status: Published}, nil
		}
	})
}
