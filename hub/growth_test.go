package hub_test

import (
	"os"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

func TestSavedHomesDocumentsAreCountedAttributedAndShared(t *testing.T) {
	t.Parallel()
	ada := &node{t: t, name: "ada", home: t.TempDir(), model: modeltest.Start(echoes), log: new(logged)}
	t.Cleanup(ada.model.Close)
	file, err := os.ReadFile("testdata/homes/store-1-file-1.backup")
	must(t, err)
	ada.unpack(file)
	ada.settings("")
	ada.start()
	t.Cleanup(ada.stop)
	ada.connect(nil).says("planner_attribution", fields{"space_id": "shop"}, `"version":1,`, `"version":3,`)
	contains(t, ada.request("GET /spaces/shop", ""), "1 document<")

	cy := newNode(t, "cy", accepting, nil)
	front := cy.onboard("site", "front", "development")
	cy.join(ada)
	post[any](ada, "/projects/"+get[[]document.Project](ada, "/spaces/shop/projects")[0].ID+"/shares", fields{"peer": "cy"})
	cy.answer(approval.Share, "approve", fields{"space": "site"})
	contains(t, front.updates(t, 1), "api 0>3 ada")
}

func TestVersionTooLargeForAPeerIsNotSharedWithIt(t *testing.T) {
	t.Parallel()
	ada, bob := pair(t, nil, nil)
	back := ada.onboard("shop", "back", "development")
	bob.settings("limits: {document: 1 KiB}")
	post[any](ada, "/projects/"+back.project+"/shares", fields{"peer": "bob"})
	bob.answer(approval.Share, "approve", fields{"space": "site"})
	ada.soon("/shares", `"state":"active"`)
	ada.write("workflows/watch.yaml", "triggers: [{document: {}}]"+idle)
	back.push("api", strings.Repeat("large\n", 200))
	contains(t, ada.reaches(ada.executions("watch", 1)[0].ID, "completed"), `"shared_with":[]`)
}

func TestMemoryPageShowsEachShelfsNewestNoteThatStands(t *testing.T) {
	t.Parallel()
	n := newNode(t, "ada", accepting, nil)
	n.write("agents/mute.yaml", "memory: false")
	first := n.note("rep", fields{"text": "The okapi is out"})
	second := n.note("rep", fields{"text": "The zebra is out", "replaces": []string{first}})
	post[any](n, "/memories/"+first, fields{"text": "The okapi is back"})
	n.forget(n.note("rep", fields{"text": "No need", "replaces": []string{second}}))
	contains(t, n.request("GET /memory", ""), "The okapi is back", "!zebra", ">off<", ">shared<", "No notes to recall.")
}
