package peer

import (
	"testing"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

func TestForkIsKnownByItsFlagAndNotByItsWords(t *testing.T) {
	ada, bob := newNode(t, "ada"), newNode(t, "bob")
	answers := map[string]error{"notes/forked": ErrForked, "notes/quoting": refusal.Invalid.Errorf("%v", ErrForked)}
	bob.Own("notes", func(_, stream string) (Terms, error) {
		return Terms{Broken: func(string) {}, Take: func(*store.Tx, *store.Entry) error { return answers[stream] }}, nil
	})
	must(t, bob.join(ada.invite("")))
	for stream, want := range map[string]bool{"notes/forked": true, "notes/quoting": false} {
		ada.append(stream, "one")
		if err := ada.publish(bob, stream, 1); err == nil || Forked(err.Error()) != want {
			t.Errorf("%s: got %v", stream, err)
		}
	}
}
