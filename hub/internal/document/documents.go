// Package document keeps versioned text in projects and spaces, tells subscribers of each
// change, and shares projects with peers. It owns their records and streams, and the search index.
package document

import (
	"context"
	"log/slog"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/search"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// The codes that coding agents and their scripts go by.
const (
	InvalidJSON          refusal.Code = "INVALID_JSON"
	MissingField         refusal.Code = "MISSING_FIELD"
	MissingTarget        refusal.Code = "MISSING_REQUIRED_FIELD"
	InvalidDocID         refusal.Code = "INVALID_DOC_ID"
	ContentUnchanged     refusal.Code = "CONTENT_UNCHANGED"
	VersionConflict      refusal.Code = "VERSION_CONFLICT"
	InvalidTransition    refusal.Code = "INVALID_STATUS_TRANSITION"
	SpaceNotFound        refusal.Code = "SPACE_NOT_FOUND"
	ProjectNotFound      refusal.Code = "PROJECT_NOT_FOUND"
	DocNotFound          refusal.Code = "DOC_NOT_FOUND"
	VersionNotFound      refusal.Code = "VERSION_NOT_FOUND"
	NotificationNotFound refusal.Code = "NOTIFICATION_NOT_FOUND"
	NoModel              refusal.Code = "LLM_NOT_CONFIGURED"
)

// Documents is all of a hub's spaces.
type Documents struct {
	store  *store.Store
	config *config.Live
	peers  *peer.Network
	agents *agent.Runner
	index  *search.Index
	log    *slog.Logger

	sending *background.Group

	mu       sync.Mutex
	couriers map[string]*courier // by share
}

// Open keeps the search index in a folder, and claims the shares' streams and questions. Nothing is sent until Continue.
func Open(indexDir string, peers *peer.Network, agents *agent.Runner, inbox *approval.Inbox) *Documents {
	d := &Documents{store: agents.Store, config: agents.Config, peers: peers, agents: agents, log: agents.Log, couriers: map[string]*courier{}}
	d.sending = background.NewGroup(context.Background())
	d.index = search.Open(indexDir, d.store, search.Source{Stream: ChangeStream, IDs: changedIDs, Load: d.searchable}, d.log)
	peers.Own(shareKind, d.admit)
	peers.OnParting(func(tx *store.Tx, peerID string) {
		d.endShares(tx, peer.ErrRemoved.Error(), func(sh share) bool { return sh.PeerID == peerID })
	})
	inbox.Own(d.decide, approval.Share)
	return d
}

// Close stops the index and the sending of shares, and waits for them.
func (d *Documents) Close() {
	d.sending.Stop()
	d.index.Close()
}
