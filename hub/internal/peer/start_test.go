package peer

import (
	"context"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/approval"
)

// A workflow that a hub takes up after a crash can invite a peer before the network has started.
func TestPeerIsNotTakenForRemovedBeforeStart(t *testing.T) {
	ada, bob := paired(t)
	must(t, ada.Close())
	var err error
	ada.Network, err = Open(ada.store, ada.config, approval.NewInbox(ada.store), ada.log)
	must(t, err)
	ada.append("notes/a", "early")

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	refused(t, ada.Send(ctx, bob.ID(), "notes/a", "notes/a"), context.DeadlineExceeded.Error())
	must(t, ada.Start(), ada.publish(bob, "notes/a", 1))
}
