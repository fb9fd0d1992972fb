package agent

import (
	"testing"

	"github.com/hubbub/hubbub/hub/internal/config"
)

func TestGuardIsSharedOnlyWhileItsInputsAreTheSame(t *testing.T) {
	var kept guards
	files, keys := new(config.Config), []string{"first-key-of-the-hub"}
	first := kept.of(files, []string{"red falcon"}, keys)
	if kept.of(files, []string{"red", "falcon"}, keys).Check("a falcon") == nil {
		t.Error("an agent got the guard of another")
	}
	if kept.of(files, []string{"red falcon"}, keys) != first {
		t.Error("the same guard was made twice")
	}
	if kept.of(files, []string{"red falcon"}, []string{"other-key-of-the-hub"}).Check("other-key-of-the-hub") == nil {
		t.Error("a new secret is not guarded")
	}
}
