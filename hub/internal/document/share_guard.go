package document

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
)

var errWithdrawn = errors.New("the document has been deleted")

// Unsent is a version that a share has left out.
type Unsent struct {
	Document string `json:"document" doc:"TYPE or TYPE/VARIANT"`
	Version  int    `json:"version"`
	Why      string `json:"why"`
}

// objection says why a version may not go to a share's peer, or gives "".
func (d *Documents) objection(s *store.Snapshot, sh *share, v version) string {
	if v.DocID.Type() == "config" && !slices.Contains(sh.Configs, *v.DocID.variant()) {
		return "a config goes only if the share names it"
	} else if v.Size > sh.MaxSize {
		return fmt.Sprintf("%s takes at most %s", sh.Peer, config.Size(sh.MaxSize))
	}
	if found := d.agents.OwnSecrets().Check(v.DocID.Name(), v.text(s)); found != nil {
		d.log.Warn("the guard has kept a document out of a share", "project", sh.Name, "document", v.DocID.Name(), "peer", sh.Peer, "reason", found)
		return fmt.Sprintf("%v; push a version without that", found)
	}
	return ""
}

// sendBody waits for the peer to have a version's text. That may take days, so it gives up once the document is deleted.
func (d *Documents) sendBody(ctx context.Context, sh *share, v version) (whole bool, err error) {
	news := background.NewSignal()
	changes, err := d.store.Follow(ChangeStream, 0, news)
	if err != nil {
		return false, err
	}
	defer changes.Close()
	wanted, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	d.running.Go(func() {
		for wanted.Err() == nil {
			select {
			case <-news:
				if gone, _ := store.Read(d.store, func(s *store.Snapshot) (bool, error) { return v.withdrawn(s), nil }); gone { // A store that fails also fails the sending.
					giveUp(errWithdrawn)
				}
			case <-wanted.Done():
			}
		}
	})
	if err = d.peers.Send(wanted, sh.PeerID, v.Body, sh.bodyStream(v.SHA256)); errors.Is(context.Cause(wanted), errWithdrawn) {
		return false, nil
	}
	return err == nil, err
}
