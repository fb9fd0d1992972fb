package hub_test

import (
	"bytes"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/hubbub/hubbub/hub/internal/approval"
)

// sharedProjects gives a project of ada's that bob has accepted, and one of bob's that subscribes to its APIs and configs.
func sharedProjects(t *testing.T, before func(ada *node, back *coder)) (ada, bob *node, back, front *coder) {
	ada, bob = pair(t, nil, nil)
	back, front = ada.onboard("shop", "back", "development"), bob.onboard("site", "front", "development")
	post[any](bob, "/projects/"+front.project+"/subscriptions", fields{"target_doc_type": "config"})
	before(ada, back)
	post[any](ada, "/projects/"+back.project+"/shares", fields{"peer": "bob"})
	bob.answer(approval.Share, "approve", fields{"space": "site"})
	return ada, bob, back, front
}

func TestShareLeavesOutSecretsAndConfigsThatWereNotNamed(t *testing.T) {
	const key = "sk-live-4f9a81c07be2"
	ada, _, back, front := sharedProjects(t, func(ada *node, back *coder) {
		post[any](ada, "/secrets/PAYMENTS", fields{"value": key})
		back.push("config/prod", "password: hunter2")
		back.push("config/dev", "debug: true")
		back.push("api/keyed", "Send the header `"+key+"`.")
		back.push("api", "one")
	})
	equal(t, front.updates(t, 1), "api 0>1 ada:one")
	contains(t, ada.request("GET /api/shares", ""), "!"+key,
		`{"document":"config/prod","version":1,"why":"a config goes only if the share names it"}`,
		`{"document":"api/keyed","version":1,"why":"it holds one of the hub's own secrets`)

	share := "/projects/" + back.project + "/shares"
	ada.refuses(share, fields{"peer": "bob", "configs": []string{"production"}}, "name dev, test or prod")
	post[any](ada, share, fields{"peer": "bob", "configs": []string{"dev"}})
	equal(t, front.updates(t, 1), "config/dev 0>1 ada:debug: true")
	back.push("config/dev", "token: "+ada.Token)
	back.push("api/keyed", "Send your key.")
	equal(t, front.updates(t, 1), "api/keyed 0>2 ada:Send your key.")
	contains(t, ada.request("GET /api/shares", ""), "!api/keyed", `"document":"config/dev","version":2,"why":"it holds`)

	post[any](ada, share, fields{"peer": "bob"})
	back.push("config/dev", "debug: false")
	back.push("api", "two")
	equal(t, front.updates(t, 1), "api 1>2 ada:two")
}

func TestVersionDeletedWhileThePeerIsAwayNeverReachesIt(t *testing.T) {
	ada, bob, back, front := sharedProjects(t, func(_ *node, back *coder) { back.push("api", "one") })
	equal(t, front.updates(t, 1), "api 0>1 ada:one")
	back.push("config/dev", "debug: true")
	ada.soon("/shares", "config/dev") // So the share is idle, and takes up the next push at once.
	bob.fixPort()
	bob.stop()
	back.push("api/first", "a mistake that waits for the link")
	back.push("api", "a mistake in the queue")
	back.says("delete_document", fields{"doc_id": back.doc("api/first")})
	back.says("delete_document", fields{"doc_id": back.doc("api")})
	back.push("api", "mended")
	bob.start()
	bob.join(ada)
	equal(t, front.updates(t, 2), "api 0>0 ada|api 0>3 ada:mended")

	// A body can be on the peer's disk though no version names it.
	var packed bytes.Buffer
	_, err := bob.Backup(t.Context(), &packed)
	must(t, err)
	stored, err := zstd.DecodeTo(nil, packed.Bytes())
	must(t, err)
	contains(t, string(stored), "mended", "!a mistake")
}
