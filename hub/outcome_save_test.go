package hub_test

import (
	"testing"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/conversation"
)

func TestSavedOutcomeQuotesThePeerAndNamesItAsItsOrigin(t *testing.T) {
	ada, _ := pair(t, says("[decision] Noodles."), says("[close] Fine.\n\n## Summary\rAda pays."))
	back, front := ada.onboard("shop", "back", "development"), ada.onboard("shop", "front", "development")
	id := ada.invite(2)
	ada.await(id, conversation.Completed)
	save, place := "/conversations/"+id+"/save", fields{"project_id": back.project, "document": "api/lunch"}
	back.refuses(save, place, "scope")
	ada.refuses(save, fields{"project_id": back.project, "document": "lunch"}, "not a type of document")
	post[any](ada, save, place)

	front.says("get_my_updates_with_context", nil, `"origin":"bob"`)
	front.says("search_documents", fields{"project_space_id": "shop", "query": "noodles"}, `"origin":"bob"`)
	contains(t, ada.request("GET /api/documents/"+back.doc("api/lunch")+"?raw=true", ""),
		"Nobody was asked to approve it.", "by `rep@ada` in round 1\n\n> Noodles.\n", "> Fine.\n> \n> ## Summary\n> Ada pays.\n")
}

func TestConsoleSavesAnOutcomeAndSharesOnlyTheConfigsThatAreTicked(t *testing.T) {
	b := newBrowser(t)
	adaHub, bob := pair(t, says("[decision] Noodles at noon."), says("[close] Fine."))
	back := adaHub.onboard("shop", "back", "development")
	back.push("config/dev", "debug: true")
	back.push("config/prod", "debug: false")
	ada := b.signIn(adaHub)
	ada.visit("/conversations/" + adaHub.invite(2))
	ada.click("#outcome", "Save as a document")
	ada.look("conversation-save")
	ada.click("dialog", "Publish")
	ada.sees("main", "from bob", "Noodles at noon.")
	ada.look("docs-outcome")

	ada.visit("/projects/" + back.project)
	ada.click("#sharing", "config/dev")
	ada.look("docs-sharing")
	ada.click("#sharing", "Share")
	ada.click("#confirm", "Share")
	bob.answer(approval.Share, "approve", fields{"space": "site"})
	ada.sees("#sharing", "configs too: dev", "config/prod", "not sent to bob")
	ada.look("docs-left-out")
}
