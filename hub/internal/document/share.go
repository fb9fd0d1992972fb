package document

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

const (
	shareKind   = "share"
	sharePrefix = shareKind + "/" // id → share; and its streams id/log, id/answer and id/SHA-256
)

// The states of a Share.
const (
	Offered = "offered"
	Active  = "active"
	Ended   = "ended"
)

// Share is a project that this hub lets a peer read, or the other way round.
type Share struct {
	ID       string    `json:"id"`
	Project  string    `json:"project_id"`
	Name     string    `json:"project_name"`
	Peer     string    `json:"peer"`
	Outgoing bool      `json:"outgoing" doc:"The project is this hub's"`
	State    string    `json:"state" enum:"offered,active,ended"`
	Note     string    `json:"note,omitempty" doc:"Why it ended"`
	Configs  []string  `json:"configs,omitempty" doc:"The variants of config that are sent"`
	LeftOut  []Unsent  `json:"left_out,omitempty" doc:"The documents whose latest version is not sent"`
	Forked   bool      `json:"forked,omitempty" doc:"One of the hubs was restored from a backup, and the peer holds another history of it"`
	Created  time.Time `json:"created"`
}

// share is a Share as it is kept.
type share struct {
	Share
	PeerID string
	// Delivered is how much of this side's stream the peer has.
	Delivered uint64

	// MaxSize is the receiver's limit when it accepted.
	MaxSize int

	// The owner's: the project's changes that came before the acceptance, and those that have been dealt with.
	Before, Cursor uint64
	// Renewed counts the times that a person has shared it again, and Retried those after which LeftOut was tried again.
	Renewed, Retried int
	// The receiver's: the project's type, and the question in the inbox.
	Type, Question string
}

// stream names the one that the owner writes, or the other.
func (sh share) stream(owners bool) string {
	return sharePrefix + sh.ID + map[bool]string{true: "/log", false: "/answer"}[owners]
}

func (sh share) bodyStream(hash string) string { return sharePrefix + sh.ID + "/" + hash }

// tell adds an event to this side's stream.
func (sh share) tell(tx *store.Tx, event *wire.ShareEvent) {
	body, _ := event.MarshalVT() // It fails for no message.
	tx.Append(sh.stream(sh.Outgoing), body)
}

// save stores a share whose state has changed, and has its courier look again.
func (d *Documents) save(tx *store.Tx, sh share) {
	if sh.State != Offered && sh.Question != "" {
		approval.Withdraw(tx, sh.Question)
	}
	tx.Put(sharePrefix+sh.ID, sh)
	tx.Then(func() { d.dispatch(sh.ID) })
}

// endShares ends the shares that match, and tells their peers why.
func (d *Documents) endShares(tx *store.Tx, why string, matches func(share) bool) (ended []Share) {
	for _, sh := range store.All[share](&tx.Snapshot, sharePrefix) {
		if sh.State != Ended && matches(sh) {
			ended = append(ended, d.end(tx, sh, why))
		}
	}
	return ended
}

func (d *Documents) end(tx *store.Tx, sh share, why string) Share {
	sh.State, sh.Note = Ended, why
	sh.tell(tx, &wire.ShareEvent{Action: &wire.ShareEvent_End{End: why}})
	d.save(tx, sh)
	return sh.Share
}

// Share offers a project to a peer. Until that accepts, it learns only the project's id, name and type.
// For a share that is open, it replaces the choice of configs, and tries again what was left out.
func (d *Documents) Share(who auth.Caller, id, peerName string, configs []string) (Share, error) {
	if err := who.May(auth.Admin); err != nil {
		return Share{}, err
	}
	configs = slices.Compact(slices.Sorted(slices.Values(configs)))
	for _, variant := range configs {
		if !slices.Contains(ConfigVariants, variant) {
			return Share{}, refusal.Invalid.Errorf("%.80q is no variant of a config; name dev, test or prod", variant)
		}
	}
	with, err := d.peers.Find(who, peerName)
	if err != nil {
		return Share{}, err
	}
	return asProject(d, who, id, func(tx *store.Tx, p project) (Share, error) {
		who.Audit(tx, "share", strings.Join(append([]string{p.Name + " " + p.ID + " with " + with.Name}, configs...), ", config/"))
		for _, known := range store.All[share](&tx.Snapshot, sharePrefix) {
			if known.Outgoing && known.Project == p.ID && known.PeerID == with.ID && known.State != Ended {
				known.Configs, known.Renewed = configs, known.Renewed+1
				d.save(tx, known)
				return known.Share, nil
			}
		}
		sh := share{PeerID: with.ID, Share: Share{
			ID: store.NewID(), Project: p.ID, Name: p.Name, Peer: with.Name, Outgoing: true, State: Offered, Configs: configs, Created: time.Now().UTC(),
		}}
		sh.tell(tx, &wire.ShareEvent{Action: &wire.ShareEvent_Project{Project: &wire.SharedProject{Id: p.ID, Name: p.Name, Type: p.Type}}})
		d.save(tx, sh)
		return sh.Share, nil
	})
}

// Unshare stops the flow of a project to a peer, or from one. The receiver keeps what it has.
func (d *Documents) Unshare(who auth.Caller, id, peerName string) (Share, error) {
	if err := who.May(auth.Admin); err != nil {
		return Share{}, err
	}
	return store.Write(d.store, func(tx *store.Tx) (Share, error) {
		ended := d.endShares(tx, "a person ended it", func(sh share) bool { return sh.Project == id && fold(sh.Peer) == fold(peerName) })
		if len(ended) == 0 {
			return Share{}, refusal.NotFound.Errorf("that project is not shared with %.80q; see `hubbub doc shares`", peerName)
		}
		who.Audit(tx, "unshare", ended[0].Name+" "+id+" with "+ended[0].Peer)
		return ended[0], nil
	})
}

// Shares lists them, newest first.
func (d *Documents) Shares(who auth.Caller) ([]Share, error) {
	shares, err := store.Read(d.store, func(s *store.Snapshot) ([]Share, error) { return store.All[Share](s, sharePrefix), nil })
	slices.SortFunc(shares, func(a, b Share) int { return b.Created.Compare(a.Created) })
	if err = cmp.Or(who.May(auth.Read), err); err != nil {
		return nil, err
	}
	return shares, nil
}
