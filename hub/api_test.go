package hub_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/conversation"
)

// request gives the status, headers and body. Headers come in pairs, and replace the admin token.
func (n *node) request(route, body string, headers ...string) string {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(n.t.Context(), method, n.URL+path, strings.NewReader(body))
	must(n.t, err)
	request.Header.Set("Authorization", "Bearer "+n.Token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	must(n.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(n.t, err)
	return fmt.Sprint("status ", response.StatusCode, response.Header, string(text))
}

func TestFrontDoor(t *testing.T) {
	ada, _ := pair(t, nil, nil)
	ada.settings("public_url: https://hub.example.com\nallowed_origins: ['http://localhost:5173/']")
	for _, c := range []struct {
		route, body string
		headers     []string
		want        []string
	}{
		{"GET /health", "", []string{"Authorization", ""}, []string{"status 200"}},
		{"GET /api/status", "", []string{"Authorization", "Bearer wrong"}, []string{"status 401", `"error":"UNAUTHORIZED"`, `"details":{}`}},
		{"GET /api/openapi.json", "", []string{"Authorization", ""}, []string{"status 401"}},
		{"GET /api/status", "", []string{"Host", "evil.example:10086"}, []string{"status 403", "public_url"}},
		{"GET /api/status", "", []string{"Host", "hub.example.com", "Origin", "https://hub.example.com"}, []string{"status 200"}},
		{"GET /api/status", "", []string{"Origin", "https://evil.example"}, []string{"status 403", "!Access-Control"}},
		{"GET /api/status", "", []string{"Origin", "null"}, []string{"status 403"}},
		{"OPTIONS /api/peers", "", []string{"Origin", "http://localhost:5173", "Authorization", ""}, []string{"status 204", "Allow-Origin:[http://localhost:5173]"}},
		{"GET /network", "", nil, []string{"status 200", "bob", "default-src 'none'", "!unsafe-", "!Set-Cookie"}},
		{"GET /network", "", []string{"Authorization", ""}, []string{"status 401", "hubbub open", "!bob", "!ada"}},
		{"GET /network", "", []string{"Host", "evil.example"}, []string{"status 403"}},
		{"GET /runs/nothing", "", nil, []string{"status 404", "Not here"}},
		{"GET /live", "", []string{"Sec-WebSocket-Protocol", "hubbub, wrong", "Authorization", ""}, []string{"status 401"}},
		{"GET /live", "", []string{"Sec-WebSocket-Protocol", "hubbub, " + ada.Token, "Origin", "http://127.0.0.1:1"}, []string{"status 403"}},
		{"POST /api/sign-in", "", nil, []string{"status 401"}},
		{"POST /api/sign-in", "", []string{"Origin", "https://evil.example"}, []string{"status 403"}},
		{"GET /assets/main.js", "", []string{"Authorization", ""}, []string{"status 200", "text/javascript"}},
		{"GET /api/nothing", "", nil, []string{"status 404", `"error":"NOT_FOUND"`}},
		{"GET /api/conversations", "", nil, []string{"status 200", "][]"}},
		{"GET /api/conversations?limit=0", "", nil, []string{"status 400", "query.limit"}},
		{"GET /api/conversations/abc/events", "", nil, []string{"status 404"}},
		{"POST /api/conversations", `{"peer":`, nil, []string{"status 400", `"error":"INVALID"`}},
		{"POST /api/conversations", `{"peer":"bob","topc":"x"}`, nil, []string{"status 400", `"body.topc":"unexpected property"`}},
		{"POST /api/conversations", `{"peer":"bbo","topic":"x"}`, nil, []string{"status 404", `did you mean \"bob\"`}},
		{"POST /api/conversations", `{"peer":"bob","topic":" "}`, nil, []string{"status 400", "the topic is empty"}},
		{"POST /api/conversations", `{"peer":"bob","topic":"x","rounds":4294967297}`, nil, []string{"status 400", "from 1 to 100 rounds"}},
		{"POST /api/conversations", `{"peer":"bob","topic":"` + strings.Repeat("x", 2000) + `"}`, nil, []string{"status 400", "topic is over 1 KiB"}},
		{"GET /api/conversations", "", nil, []string{"][]"}},
		{"POST /api/tools/table_query/call", `{"fil":"x"}`, nil, []string{"status 400", `did you mean \"file\"`}},
	} {
		contains(t, ada.request(c.route, c.body, c.headers...), c.want...)
	}
}

func TestEveryOperationNeedsAToken(t *testing.T) {
	ada := newNode(t, "ada", accepting, nil)
	described := get[struct{ Paths map[string]map[string]any }](ada, "/openapi.json")
	if len(described.Paths) < 20 {
		t.Fatalf("only %d paths are described", len(described.Paths))
	}
	for path, methods := range described.Paths {
		for method := range methods {
			contains(t, ada.request(strings.ToUpper(method)+" "+path, "", "Authorization", ""), "status 401")
		}
	}
}

func TestEventStreamResumesAfterTheLastMessageSeen(t *testing.T) {
	ada, _ := pair(t, says("First"), says("Second"))
	id := ada.invite(1)
	ada.await(id, conversation.Completed)
	route := "GET /api/conversations/" + id + "/events"
	contains(t, ada.request(route, ""), "text/event-stream", "id: 3\ndata: {\"type\":\"message\"", "id: 4\n", `{"type":"done"`)
	contains(t, ada.request(route, "", "Last-Event-ID", "3"), "!id: 3\n", "id: 4\n", `"ended":"out_of_rounds"`)
}
