package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/memory"
)

func TestAListIsShortForAPersonWholeForAScriptAndNeverCutInSilence(t *testing.T) {
	a, _, progress := quietApp(t)
	err := a.withBrief(t.Context(), func(hub client.Client) (err error) {
		for n := 0; n <= usualRows && err == nil; n++ {
			_, err = client.Post[any](t.Context(), hub, fmt.Sprint("/secrets/KEY_", n), api.SecretValue{Value: "a value"})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		flags string
		json  bool
		rows  int
		told  bool
	}{
		{"", false, 50, true},
		{"--limit 2", false, 2, true},
		{"--limit 51", false, 51, false},
		{"--limit 0", false, 51, false},
		{"", true, 51, false},
		{"--limit 50", true, 50, false},
	} {
		var out strings.Builder
		progress.Reset()
		a.out.w, a.json = &out, c.json
		cmd := a.audit()
		cmd.SetArgs(strings.Fields(c.flags))
		err := cmd.ExecuteContext(t.Context())
		rows, told := strings.Count(out.String(), "set secret"), strings.Contains(progress.String(), "--limit 0")
		if err != nil || rows != c.rows || told != c.told || !strings.Contains(out.String(), "KEY_50") {
			t.Errorf("%+v: %d rows, %q, %v", c, rows, progress, err)
		}
	}
}

func TestASearchThatWasCutShortDeniesNoRelation(t *testing.T) {
	a, _, progress := quietApp(t)
	a.showGraph(memory.Graph{More: true})
	if said := progress.String(); said != "The search was cut short, so there may be such a relation.\n" {
		t.Error(said)
	}
}
