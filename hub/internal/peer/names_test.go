package peer

import (
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/auth"
)

func TestNoHubTakesAnothersNameBySpellingItOtherwise(t *testing.T) {
	ada, jose := newNode(t, "ada"), newNode(t, "josé")
	must(t, jose.join(ada.invite("")))
	for _, name := range []string{"Joſé", "jose\u0301", "ｊｏｓé"} {
		twin := newNode(t, name)
		must(t, twin.join(ada.invite("")))
		found, err := ada.Find(auth.Owner, name)
		if must(t, err); found.ID != jose.ID() || !strings.HasPrefix(ada.nameOf(twin), name+"-") {
			t.Errorf("%s finds %s, and that hub is named %s", name, found.Name, ada.nameOf(twin))
		}
		_, err = ada.Invite(auth.Owner, name)
		refused(t, err, "already named")
	}
}
