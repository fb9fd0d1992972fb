package conversation

import (
	"testing"

	"github.com/hubbub/hubbub/hub/internal/peer"
)

func TestAgentIsNotCalledMissingBeforeItsHubHasListedAny(t *testing.T) {
	rep := []peer.Agent{{Name: "Rep"}}
	for _, c := range []struct {
		with        peer.Peer
		typed, want string
	}{
		{peer.Peer{}, "rep", "rep"},
		{peer.Peer{Online: true}, "rep", ""},
		{peer.Peer{Agents: rep}, "rep", "Rep"},
		{peer.Peer{Agents: rep}, "rap", ""},
	} {
		if got, err := theirAgent(c.with, c.typed); got != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}
