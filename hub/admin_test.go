package hub_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/api"
)

func TestSessionsAndTokens(t *testing.T) {
	n := newNode(t, "ada", accepting, nil)
	signIn := func(link api.Link) string {
		_, code, _ := strings.Cut(link.URL, "#sign-in=")
		return n.request("POST /api/sign-in", "", "Authorization", "Bearer "+code)
	}
	as := func(answer string) []string {
		_, token, _ := strings.Cut(answer, `"token":"`)
		return []string{"Authorization", "Bearer " + strings.Trim(token, "\"}\n")}
	}
	link := post[api.Link](n, "/sign-in-links", nil)
	contains(t, n.request("GET /api/status", "", "Authorization", "Bearer "+strings.Split(link.URL, "=")[1]), "status 401")
	session := as(signIn(link))
	contains(t, signIn(link), "status 401", "has been used")
	contains(t, n.request("POST /api/sign-in-links", "", session...), "status 403")
	reader := as(n.request("POST /api/tokens", `{"name": "ci"}`))
	n.refuses("/tokens", fields{"name": "CI"}, "already a token")
	n.refuses("/tokens", fields{"name": "x", "scope": "root"}, "read or admin")

	n.stop()
	n.start()
	contains(t, n.request("GET /api/tokens", "", session...), "status 200", `"session":true`, `"name":"ci"`, "!hubbub_")
	for path, methods := range get[struct{ Paths map[string]map[string]any }](n, "/openapi.json").Paths {
		for method := range methods {
			// Each is refused, if only for its made-up names and body.
			if route := strings.ToUpper(method) + " " + path; method != "get" && !strings.HasPrefix(path, "/api/sign-") {
				contains(t, route+n.request(route, "{}", reader...), "status 4")
			}
		}
	}
	for _, route := range []string{"GET /api/tokens", "GET /api/models", "GET /api/agents/rep", "DELETE /api/agents/rep", "POST /api/starters/basic", "POST /api/models/default/test", "DELETE /api/tokens/ci"} {
		contains(t, n.request(route, "", reader...), "status 403")
	}

	n.stop()
	must(t, os.Remove(filepath.Join(n.home, "admin-token")))
	n.start()
	contains(t, n.request("GET /api/status", "", session...), "status 401")
	contains(t, n.request("GET /api/status", "", reader...), "status 200")
}

func TestEditsThatWouldBreakOrLeakAreRefused(t *testing.T) {
	n := newNode(t, "ada", "delegates: [helper]", nil)
	post[any](n, "/agents/helper", fields{"set": fields{"description": "Helps"}})
	n.refuses("/agents/HELPER", fields{"text": "description: Again"}, "already an agent")
	n.refuses("/agents/..%2Fhubbub", fields{"text": "name: x"}, "cannot name an agent")
	n.refuses("/agents/new", fields{"text": "tools: [tabel_query]"}, `agents/new.yaml:1: unknown tool "tabel_query" (did you mean "table_query"?)`)
	contains(t, n.request("DELETE /api/agents/helper", ""), "status 409", "that would break agents/rep.yaml")

	model := fields{"url": "https://one.example/v1", "model": "m", "secret": "the-first-key"}
	first := post[fields](n, "/models/fast", model)["key"]
	contains(t, n.request("DELETE /api/models/default", ""), "status 409", "that would break")
	n.refuses("/models/fast", fields{"url": "https://one.example/v1", "model": "other"}, "already a model")
	n.refuses("/models/fast", fields{"url": "https://one.example/v1", "model": "other", "version": "old"}, "has changed since")
	model["version"] = get[[]fields](n, "/models")[1]["version"]
	n.refuses("/models/fast", fields{"version": model["version"], "url": "https://two.example/v1", "model": "m", "key": first}, "to another server")
	n.refuses("/models/fast", fields{"version": model["version"], "url": "https://one.example/v1", "model": "m", "key": "sk-Pasted"}, "never the key itself")
	n.refuses("/models/slow", fields{"url": "nowhere", "model": "m", "secret": "a-stray-key"}, "must be a URL")
	model["url"] = "https://two.example/v1"
	second := post[fields](n, "/models/fast", model)["key"]
	if secrets := fmt.Sprint(get[[]struct{ Name string }](n, "/secrets")); secrets != fmt.Sprintf("[{%s}]", second) || second == first {
		t.Errorf("the secrets are %s", secrets)
	}
	contains(t, n.request("DELETE /api/models/fast", ""), "status 200")
	contains(t, n.read("hubbub.yaml")+n.request("GET /api/secrets", ""), "!fast", "!MODEL_KEY", n.model.URL)
}
