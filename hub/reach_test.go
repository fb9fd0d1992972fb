package hub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

func TestTokenReachesNothingOutsideItsSpace(t *testing.T) {
	var vault *coder
	n := newNode(t, "ada", accepting, func(c *modeltest.Call) { // A Planner that has been talked into anything.
		if strings.Contains(c.Body, `"role":"tool"`) {
			c.Say(`[{"name": "x"}] `, c.Body)
			return
		}
		c.Use("document_read", fmt.Sprintf(`{"doc_id": %q}`, vault.doc("api")))
		c.Use("document_search", `{"space": "vault", "query": "crown*"}`)
		c.Use("document_search", `{"query": "crown* OR open"}`)
		c.Use("document_list", `{"space": "vault"}`)
		c.Use("document_list", `{}`)
		c.Use("conversation_list", `{}`)
		c.Use("run_code", `{"code": "'crown' + 'jewels'"}`)
	})
	n.write("agents/planner.yaml", "{tools: ['*'], unattended: ['*'], delegates: [rep]}")
	vault = n.onboard("vault", "hushhush", "development")
	watcher, back, front := n.onboard("vault", "watcher", "testing"), n.onboard("shop", "back", "development"), n.onboard("shop", "front", "development")
	vault.push("api", "crownjewels")
	back.push("api", "open")
	update, task := asks[document.Update](watcher, "get_my_diffs", nil)[0].ID, asks[document.Task](watcher, "get_my_tasks", nil)[0].ID
	state := func() string {
		return fmt.Sprint(get[any](n, "/spaces"), get[any](n, "/spaces/vault"), get[any](n, "/spaces/shop/projects/back"), get[any](n, "/projects/"+back.project+"/documents"),
			get[any](n, "/projects/"+watcher.project+"/updates"), get[any](n, "/projects/"+watcher.project+"/tasks"), get[any](n, "/projects/"+back.project+"/subscriptions"), get[any](n, "/shares"))
	}
	before, secrets := state(), []string{"!crownjewels", "!hushhush", "!" + get[document.Overview](n, "/spaces/vault").Space}

	tools, err := front.session.ListTools(t.Context(), nil)
	if must(t, err); len(tools.Tools) != 26 {
		t.Fatalf("there are %d tools", len(tools.Tools))
	}
	for _, tool := range tools.Tools {
		for _, project := range []string{vault.project, watcher.project, back.project, front.project} {
			for _, space := range []string{"vault", "shop"} {
				for _, doc := range []string{vault.doc("api"), back.doc("api")} {
					front.says(tool.Name, fields{
						"project_id": project, "subscriber_project_id": project, "subproject_id": project, "project_space_id": space, "space_id": space,
						"doc_id": doc, "target_doc_id": doc, "doc_ids": []string{doc}, "version": 1, "update_id": update, "task_id": task, "rule_id": "x",
						"name": "new", "project_name": "watcher", "type": "ops", "query": "crown*", "question": "?", "description": "?", "timeout_seconds": 0,
					}, append(secrets, map[bool]string{true: "!" + watcher.project}[project != watcher.project])...)
				}
			}
		}
	}
	front.says("planner_chat", fields{"space_id": "shop", "question": "What is there?"}, "open", "no tool", "there is no document")

	for path, methods := range get[struct{ Paths map[string]map[string]any }](n, "/openapi.json").Paths {
		for method := range methods {
			name := map[bool]string{true: "vault", false: vault.project}[strings.HasPrefix(path, "/api/spaces")]
			filled := strings.NewReplacer("{name}", name, "{project}", vault.project, "{type}", "api", "{item}", update).Replace(path)
			answer := front.request(strings.ToUpper(method)+" "+filled+"?q=crown*&project=x", "{}")
			contains(t, method+path+answer, append(secrets, map[bool]string{true: "status 200", false: "status 4"}[method+path == "get/api/spaces"])...)
		}
	}
	contains(t, front.request("GET /spaces/vault", ""), append(secrets, "status 404")...)
	equal(t, state(), before)
}

func TestPlannerCitesPlansAndNeedsAModel(t *testing.T) {
	n := newNode(t, "ada", accepting, func(c *modeltest.Call) {
		switch {
		case c.Has("Propose the projects"):
			c.Say("See [1]:\n```json\n", `[{"name": "billing", "type": "development", "suggested_docs": ["api"]}]`, "\n```")
		case c.Has("ten a >>>page<<<"):
			c.Say("Ten (back/api, v1).")
		default:
			c.Use("document_search", `{"query": "page"}`)
		}
	})
	back := n.onboard("shop", "back", "development")
	back.push("api", "Orders come ten a page")
	back.says("planner_chat", fields{"space_id": "shop", "question": "How many?"}, `{"answer":"Ten (back/api, v1)."}`)
	back.says("planner_plan", fields{"space_id": "shop", "description": "Invoices"}, `{"description":"Invoices","proposals":[{"name":"billing","type":"development","suggested_docs":["api"]}]}`)
	back.says("planner_overview", fields{"space_id": "shop"}, `"documents":[{"doc_id"`, "!billing")
	back.says("planner_chat", fields{"space_id": "nowhere", "question": "?"}, "SPACE_NOT_FOUND")
	n.connect(fields{"scope": "read"}).says("planner_chat", fields{"space_id": "shop", "question": "?"}, "FORBIDDEN")
	n.settings("limits: {peer_tokens: 1}")
	back.says("planner_chat", fields{"space_id": "shop", "question": "?"}, "limits.peer_tokens")
	n.write("hubbub.yaml", strings.Split(n.read("hubbub.yaml"), "models:")[0])
	back.says("planner_chat", fields{"space_id": "shop", "question": "?"}, "LLM_NOT_CONFIGURED")
	back.says("planner_overview", nil, `"total_spaces":1`, `"onboarding":"`)
}

func TestAgentsDraftTellsNobodyUntilItIsPublished(t *testing.T) {
	var back *coder
	n := newNode(t, "ada", "{tools: [document_draft], unattended: [document_draft]}", func(c *modeltest.Call) {
		if !strings.Contains(c.Body, `"role":"tool"`) {
			c.Use("document_draft", fmt.Sprintf(`{"doc_id": %q, "content": "drafted %d"}`, back.doc("api"), c.N))
		}
		c.Say("Done")
	})
	draft := func() {
		for _, err := range n.Chat(t.Context(), chat.Message{Agent: "rep", Text: "Draft"}) {
			must(t, err)
		}
	}
	back = n.onboard("shop", "back", "development")
	front, api := n.onboard("shop", "front", "development"), fields{"doc_id": back.doc("api"), "version": 1}
	draft()
	back.says("get_document", api, `"status":"draft"`, `"actor":"rep"`)
	front.says("get_document", api, "DOC_NOT_FOUND")
	equal(t, front.says("get_my_diffs", nil)+front.says("get_my_tasks", nil)+front.says("list_documents", fields{"project_id": back.project})+
		front.says("search_documents", fields{"project_space_id": "shop", "query": "drafted"}), "")
	front.says("publish_draft", api, "UNAUTHORIZED")
	back.says("publish_draft", api, `"status":"published"`)
	back.says("publish_draft", api, "INVALID_STATUS_TRANSITION")

	draft()
	api["version"] = 2
	front.says("get_document", api, "VERSION_NOT_FOUND")
	contains(t, back.tryPush("api", "by hand", "base_version", 1), `"version":3`)
	back.says("publish_draft", api, "INVALID_STATUS_TRANSITION")
	equal(t, front.updates(t, 2), "api 0>1 :drafted 1|api 1>3 :by hand")
}

func TestTokenLendsOnlyTheToolsThatItNames(t *testing.T) {
	n := newNode(t, "ada", accepting, nil)
	n.refuses("/tokens", fields{"name": "x", "tools": []string{"run_cod"}}, `did you mean "run_code"`)
	n.refuses("/tokens", fields{"name": "x", "tools": []string{"conversation_list"}}, "own agents alone")
	listed := func(c *coder) (names string) {
		for tool, err := range c.session.Tools(t.Context(), nil) {
			must(t, err)
			names += tool.Name + " "
		}
		return names
	}
	one, all := n.connect(fields{"tools": []string{"run_code"}}), n.connect(fields{"tools": []string{"*"}})
	contains(t, listed(one), "run_code", "!file_read", "!reply")
	contains(t, listed(all), "file_read", "!conversation_list", "!document_read")
	contains(t, listed(n.connect(nil)), "!run_code")
	equal(t, one.says("run_code", fields{"code": "6 * 7", "project_id": omitted}), `{"result":42}`)
	all.says("document_list", nil, "on the whitelist")
	all.says("file_read", fields{"path": "x", "project_id": omitted}, "outside the files capability")
}
