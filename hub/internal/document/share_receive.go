package document

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

const (
	usagePrefix    = "share-usage/"    // peer's id → the bytes that its shares take up
	offersPrefix   = "share-offers/"   // peer's id → offers
	verifiedPrefix = "share-verified/" // a body's stream → its size
	// A peer can have this many offers waiting for a person, and can make this many in all.
	maxOffers, maxShares = 20, 1000
)

var (
	shareStream = regexp.MustCompile(`^share/([0-9a-f]{16})/(log|answer|[0-9a-f]+)$`)
	errNoShare  = refusal.NotFound.Errorf("there is no such share")
)

// admit is the peer.Owner. A peer may open a new log, and write its own side of its own shares.
func (d *Documents) admit(peerID, stream string) (peer.Terms, error) {
	match := shareStream.FindStringSubmatch(stream)
	if match == nil {
		return peer.Terms{}, errNoShare
	}
	id, part := match[1], match[2]
	find := func(s *store.Snapshot) (sh share, err error) {
		switch known := s.Get(sharePrefix+id, &sh); {
		case !known && part == "log":
			return share{Share: Share{ID: id}, PeerID: peerID}, nil
		case !known || sh.PeerID != peerID || sh.Outgoing != (part == "answer"):
			return sh, errNoShare
		case part != "log" && part != "answer" && (sh.State != Active || len(part) != 2*sha256.Size):
			return sh, refusal.Conflict.Errorf("the share takes no such body")
		}
		return sh, nil
	}
	from, peerErr := d.peers.Identify(peerID)
	sh, err := store.Read(d.store, find)
	if err == nil && part == "answer" && sh.State != Offered {
		err = d.compare(sh)
	}
	return peer.Terms{
		Take: func(tx *store.Tx, entry *store.Entry) error {
			sh, err := find(&tx.Snapshot)
			if err = cmp.Or(err, d.charge(tx, peerID, entry)); err != nil || part != "log" && part != "answer" {
				return err
			}
			sh.Peer = from.Name
			return d.take(tx, sh, entry.Body)
		},
		Broken: func(reason string) {
			d.log.Warn("refused a peer's part of a share", "share", id, "peer", from.Name, "reason", reason)
			_ = d.store.Update(func(tx *store.Tx) error { // If this fails, the peer has been refused all the same, and ends it.
				sh, err := find(&tx.Snapshot)
				if sh.State == "" || errors.Is(err, errNoShare) {
					return nil
				} else if sh.tellFork(tx, reason); sh.State != Ended {
					d.end(tx, sh, reason)
				} else {
					tx.Put(sharePrefix+sh.ID, sh)
				}
				return nil
			})
		},
	}, cmp.Or(err, peerErr)
}

// charge counts an entry against the peer's cap, with the records that come of it.
func (d *Documents) charge(tx *store.Tx, peerID string, entry *store.Entry) error {
	const overhead = 1 << 10
	var used int64
	tx.Get(usagePrefix+peerID, &used)
	used += overhead + int64(len(entry.Body))
	if settings := d.config.Now(); config.Size(used) > settings.Limits.PeerStorage {
		return refusal.TooLarge.Errorf("%s stores at most %s of one peer's documents (limits.peer_storage)", settings.Name, settings.Limits.PeerStorage)
	}
	tx.Put(usagePrefix+peerID, used)
	return nil
}

// take applies an event of the other side's.
func (d *Documents) take(tx *store.Tx, sh share, body []byte) error {
	event := new(wire.ShareEvent)
	if event.UnmarshalVT(body) != nil || sh.State == "" != (event.GetProject() != nil) {
		return refusal.Invalid.Errorf("a share's log opens with its project, once, and each entry is a ShareEvent")
	}
	switch action := event.Action.(type) {
	case *wire.ShareEvent_Project:
		return d.consider(tx, sh, action.Project)
	case *wire.ShareEvent_End:
		if sh.State != Ended {
			sh.tellFork(tx, action.End)
			sh.State, sh.Note = Ended, fmt.Sprintf("%s: %.1000s", sh.Peer, action.End)
			d.save(tx, sh)
		}
	case *wire.ShareEvent_Accept:
		if !sh.Outgoing {
			return refusal.Invalid.Errorf("only the receiver accepts a share")
		} else if sh.State == Offered {
			sh.State, sh.MaxSize, sh.Before = Active, int(action.Accept.GetMaxSize()), tx.Head(changesPrefix+sh.Project).Seq
			d.save(tx, sh)
		}
	case *wire.ShareEvent_Version, *wire.ShareEvent_Deleted:
		if sh.Outgoing || sh.State != Active {
			return refusal.Conflict.Errorf("only the owner of an active share sends documents")
		}
		return d.mirror(tx, sh, event)
	}
	return nil
}

// offers counts a peer's, and names those that may still wait.
type offers struct {
	Made    int
	Waiting []string
}

// consider puts an offer in the inbox.
func (d *Documents) consider(tx *store.Tx, sh share, offer *wire.SharedProject) error {
	var theirs offers
	tx.Get(offersPrefix+sh.PeerID, &theirs)
	theirs.Waiting = slices.DeleteFunc(theirs.Waiting, func(id string) bool {
		var other share
		return tx.Get(sharePrefix+id, &other) && other.State != Offered
	})
	tx.Put(offersPrefix+sh.PeerID, offers{theirs.Made + 1, append(theirs.Waiting, sh.ID)})
	if theirs.Made >= maxShares || len(theirs.Waiting) >= maxOffers {
		return refusal.TooLarge.Errorf("a peer can have %d offers waiting, and make %d in all", maxOffers, maxShares)
	} else if id, err := uuid.Parse(offer.Id); err != nil || id.String() != offer.Id {
		return refusal.Invalid.Errorf("a project's id is a UUID")
	}
	sh.Project, sh.Name, sh.Type, sh.State, sh.Created = offer.Id, offer.Name, offer.Type, Offered, time.Now().UTC()
	sh.Question = approval.Ask(tx, approval.Approval{Kind: approval.Share, Subject: sh.ID, Title: sh.Peer + " offers to share a project", Detail: sh.Name})
	d.save(tx, sh)
	return cmp.Or(checkName("a project's name", sh.Name), checkName("a project's type", sh.Type))
}

// decide is the approval.Decider of offers. A space that does not exist is made.
func (d *Documents) decide(_ context.Context, who auth.Caller, q approval.Approval, yes bool, answer approval.Answer) error {
	if yes && answer.Space == "" {
		return refusal.Invalid.Errorf("name the space that it is to go into, with --space SPACE")
	}
	return d.store.Update(func(tx *store.Tx) error {
		var sh share
		if tx.Get(sharePrefix+q.Subject, &sh); sh.State != Offered {
			return approval.ErrAnswered
		} else if !yes {
			d.end(tx, sh, "a person declined it")
			who.Audit(tx, "decline share", sh.Name+" from "+sh.Peer)
			return nil
		}
		space, err := ensureSpace(tx, who, answer.Space)
		if err == nil {
			err = sh.settle(tx, space)
		}
		d.endShares(tx, "it has been shared anew", func(other share) bool { return !other.Outgoing && other.Project == sh.Project && other.State == Active })
		sh.State, sh.MaxSize = Active, int(d.Limit())
		sh.tell(tx, &wire.ShareEvent{Action: &wire.ShareEvent_Accept{Accept: &wire.ShareAccept{MaxSize: uint32(sh.MaxSize)}}})
		d.save(tx, sh)
		who.Audit(tx, "accept share", sh.Name+" from "+sh.Peer+" into "+space.Name)
		return err
	})
}

// settle makes the shared project here. It keeps its id, so that a doc_id means the same on both hubs.
func (sh share) settle(tx *store.Tx, space Space) error {
	now := time.Now().UTC()
	var p project
	if !tx.Get(projectPrefix+sh.Project, &p) {
		p = project{Project: Project{ID: sh.Project, Name: sh.Name + "@" + sh.Peer, Created: now}, Peer: sh.PeerID, Removed: true}
	}
	switch namesake, _ := memberOf(&tx.Snapshot, space, p.Name); {
	case p.Peer != sh.PeerID:
		return refusal.Conflict.Errorf("a project that is not from %s has the same id here, so this one can only be declined", sh.Peer)
	case !p.Removed && p.Space != space.ID:
		return refusal.Conflict.Errorf("an earlier share has put %s in another space; choose that one, or first delete it there", p.Name)
	case cmp.Or(namesake.ID, p.ID) != p.ID:
		return refusal.Conflict.Errorf("%s already has a project named %s; delete that, or choose another space", space.Name, p.Name)
	}
	p.Type, p.Stage, p.StageUpdated, p.Space, p.Origin, p.Removed = sh.Type, "shared", now, space.ID, sh.Peer, false
	return p.join(tx)
}

// mirror applies a version or a deletion. It can touch only the project that a person has accepted.
func (d *Documents) mirror(tx *store.Tx, sh share, event *wire.ShareEvent) error {
	shared := event.GetVersion()
	id := ID(sh.Project + "/" + cmp.Or(shared.GetDocument(), event.GetDeleted()))
	p, err := findProject(&tx.Snapshot, auth.Owner, sh.Project)
	if err = cmp.Or(err, id.check()); err != nil {
		return err
	}
	doc, exists := documentOf(&tx.Snapshot, id)
	if shared == nil {
		if exists {
			doc.remove(tx, p)
		}
		return nil
	} else if shared.Size == 0 || int64(shared.Size) > int64(sh.MaxSize) || shared.Number == 0 || shared.Number > math.MaxInt32 {
		return refusal.Invalid.Errorf("a version has a number from 1, and a body of 1 byte to %s", config.Size(sh.MaxSize))
	}
	v := version{Version: Version{
		DocID: id, Number: int(shared.Number), Pushed: time.UnixMilli(min(max(shared.Time, 0), time.Now().UnixMilli())).UTC(),
		Actor: sh.Peer, Origin: sh.Peer, Size: int(shared.Size), SHA256: hex.EncodeToString(shared.Sha256),
	}}
	if known, _ := versionOf(&tx.Snapshot, id, doc.Latest); known.Number == v.Number && known.SHA256 == v.SHA256 && known.Body != sh.bodyStream(v.SHA256) { // An earlier share brought it.
		if !exists {
			doc.show(tx, p)
		}
		return nil
	} else if v.Number <= doc.Latest {
		return refusal.Invalid.Errorf("version %d of %s does not follow version %d, which this hub has", v.Number, id.Name(), doc.Latest)
	}
	if len(shared.Sha256) == sha256.Size {
		v.Body = sh.bodyStream(v.SHA256)
	}
	if v.lost(&tx.Snapshot) {
		return peer.ErrForked
	} else if !v.verify(tx) {
		return refusal.Invalid.Errorf("the body of %s is not the text that its version names", id.Name())
	}
	doc.publish(tx, p, &v)
	return nil
}

// verify checks a body against its version. It reads each body once, since a peer can name a large one again at little cost.
func (v version) verify(tx *store.Tx) bool {
	var size int
	if !tx.Get(verifiedPrefix+v.Body, &size) {
		text := v.text(&tx.Snapshot)
		if !utf8.ValidString(text) || fmt.Sprintf("%x", sha256.Sum256([]byte(text))) != v.SHA256 {
			return false
		}
		size = len(text)
		tx.Put(verifiedPrefix+v.Body, size)
	}
	return size == v.Size
}
