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

// objection says why a version may not go to a share's peer, or gives "". If that is the guard's finding, it gives that too.
func (d *Documents) objection(s *store.Snapshot, sh *share, v version) (why string, guarded error) {
	if v.DocID.Type() == "config" && !slices.Contains(sh.Configs, *v.DocID.variant()) {
		return "a config goes only if the share names it", nil
	} else if v.Size > sh.MaxSize {
		return fmt.Sprintf("%s takes at most %s", sh.Peer, config.Size(sh.MaxSize)), nil
	} else if found := d.agents.OwnSecrets().Check(v.DocID.Name(), v.text(s)); found != nil {
		return fmt.Sprintf("%v; push a version without that", found), found
	}
	return "", nil
}

// Readers names, in order, the peers whose shares let a version through.
func (d *Documents) Readers(id ID, number int) ([]string, error) {
	return store.Read(d.store, func(s *store.Snapshot) ([]string, error) {
		v, _ := versionOf(s, id, number)
		readers := []string{}
		for _, sh := range store.All[share](s, sharePrefix) {
			if sh.Outgoing && sh.State == Active && sh.Project == v.DocID.Project() {
				if why, _ := d.objection(s, &sh, v); why == "" {
					readers = append(readers, sh.Peer)
				}
			}
		}
		slices.Sort(readers)
		return readers, nil
	})
}

// sendBody waits for the peer to have a version's text. That may take days, so it gives up once the document is deleted.
func (d *Documents) sendBody(ctx context.Context, sh *share, v version) (whole bool, err error) {
	news := background.NewSignal()
	stop, err := d.store.Notify(changesPrefix+sh.Project, news)
	if err != nil {
		return false, err
	}
	defer stop()
	wanted, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	d.sending.Go(func(context.Context) {
		for news.Wait(wanted) {
			if gone, _ := store.Read(d.store, func(s *store.Snapshot) (bool, error) { return v.withdrawn(s), nil }); gone { // A store that fails also fails the sending.
				giveUp(errWithdrawn)
			}
		}
	})
	if err = d.peers.Send(wanted, sh.PeerID, v.Body, sh.bodyStream(v.SHA256)); errors.Is(context.Cause(wanted), errWithdrawn) {
		return false, nil
	}
	return err == nil, err
}
