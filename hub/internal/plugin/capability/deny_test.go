package capability

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

func TestFloodOfDenialsIsCountedInTheAuditTrail(t *testing.T) {
	s := newSession(t, "", Grant{})
	for range 350 {
		_ = s.publish(&contract.Event{Topic: "news"})
	}
	s.hub.Close()
	acts, err := store.Read(s.hub.Store, func(s *store.Snapshot) ([]auth.Act, error) { return store.Decode[auth.Act](s, auth.AuditStream), nil })
	if must(t, err); len(acts) != 101 || !strings.Contains(fmt.Sprint(acts[100]), "250 more calls") {
		t.Fatalf("the trail has %d entries, and ends in %v", len(acts), acts[len(acts)-1])
	}
}
