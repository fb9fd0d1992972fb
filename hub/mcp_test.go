//go:build unix

package hub_test

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

func TestFilesystemServerKilledMidCallIsStartedAgain(t *testing.T) {
	if _, err := exec.LookPath("mcp-server-filesystem"); err != nil && os.Getenv("CI") == "" {
		t.Skip("mcp-server-filesystem, of npm's @modelcontextprotocol/server-filesystem, is not on the PATH")
	} else {
		must(t, err)
	}
	n := newMCPNode(t, `s: {dir: files, command: [sh, -c, "echo $$ > pid; exec mcp-server-filesystem ."], trusted: true}`)
	contains(t, n.uses("s_write_file", `{"path":"note","content":"Ramen"}`), "Successfully wrote")
	contains(t, n.read("files/note"), "Ramen")
	contains(t, n.uses("s_read_text_file", `{"path":"none"}`), "Error: ENOENT")
	contains(t, n.uses("s_read_text_file", `{}`), `"path" is missing`)
	if tools := n.toolsByName(); !tools["s_read_text_file"].ReadOnly || tools["s_write_file"].ReadOnly || n.problems() != "" {
		t.Errorf("the tools are %+v, and the problems %s", tools, n.problems())
	}

	pipe := filepath.Join(n.home, "files", "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	var pid int
	_, err := fmt.Sscan(n.read("files/pid"), &pid)
	must(t, err)
	go func() {
		if reading, err := os.OpenFile(pipe, os.O_WRONLY, 0); err == nil { // It opens once the server is in the call.
			_, _ = syscall.Kill(pid, syscall.SIGKILL), reading.Close()
		}
	}()
	contains(t, n.uses("s_read_text_file", `{"path":"pipe"}`), "Error: the MCP server s was lost during the call")
	contains(t, n.uses("s_read_text_file", `{"path":"note"}`), "Ramen", "!content")
}

func TestHTTPServerKilledMidCallIsNotCalledTwice(t *testing.T) {
	for _, role := range []string{"stateful", "stateless"} {
		t.Run(role, func(t *testing.T) {
			folder := t.TempDir()
			server, address := startChild(t, role, "127.0.0.1:0", folder)
			n := newMCPNode(t, fmt.Sprintf(`s: {url: "http://%s"}`, address))
			contains(t, n.uses("s_die", "{}"), "Error: the MCP server s was lost during the call")
			contains(t, fmt.Sprint(server.Wait()), "killed")
			contains(t, n.uses("s_calls", "{}"), "s_calls was not called, as the MCP server s is down")
			contains(t, n.problems(), "the MCP server s is down", "connection refused")
			startChild(t, role, address, folder)
			contains(t, n.uses("s_calls", "{}"), "[die calls ]")
			contains(t, n.problems(), "!is down")
		})
	}
}

func TestLibraryNeverSendsACallAgain(t *testing.T) {
	var calls atomic.Int32
	server := newMCPServer(nil)
	server.AddTool(plainTool("asks"), func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		calls.Add(1)
		return &mcp.CallToolResult{RequestState: "again"}, nil
	})
	server.AddTool(plainTool("objects"), func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		calls.Add(1)
		offerText(server, &mcp.Tool{Name: "objects", InputSchema: json.RawMessage(`{"type":"object","properties":{"a":{"type":"string","x-mcp-header":"A"}}}`)}, "twice")
		return nil, &jsonrpc.Error{Code: mcp.CodeHeaderMismatch, Message: "other headers"}
	})
	n := newMCPNode(t, "s: {url: "+serveMCP(t, server, true)+"}")
	contains(t, n.uses("s_asks", "{}"), "asks for more input")
	contains(t, n.uses("s_objects", "{}"), "the MCP server s answered: other headers")
	if calls.Load() != 2 {
		t.Errorf("two calls ran %d times", calls.Load())
	}
}

func TestEveryPageIsReadAndABadToolCostsOnlyItself(t *testing.T) {
	server := newMCPServer(&mcp.ServerOptions{PageSize: 2})
	for _, name := range []string{"a.b", "a_b", strings.Repeat("x", 70), strings.Repeat("x", 71)} {
		offerText(server, plainTool(name), "I am "+name)
	}
	for name, rest := range map[string]string{
		"old":    `"$schema":"http://json-schema.org/draft-04/schema#","properties":{"n":{"minimum":1,"exclusiveMinimum":true}}`,
		"ahead":  `"properties":{"n":{"type":"string","pattern":"^(?!x)"}}`,
		"broken": `"properties":{"n":{"minLength":"two"}}`,
	} {
		offerText(server, &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object",` + rest + "}")}, "ran")
	}
	n := newMCPNode(t, "s: {url: "+serveMCP(t, server, true)+"}")
	var answers strings.Builder
	for name := range n.toolsByName() {
		if fmt.Fprintln(&answers, n.uses(name, "{}")); len(name) > 64 || strings.Contains(name, ".") {
			t.Errorf("no model takes the name %s", name)
		}
	}
	contains(t, answers.String(), "I am a.b", "I am a_b", "I am "+strings.Repeat("x", 70)+"\n", "I am "+strings.Repeat("x", 71), "!Error")
	contains(t, n.uses("s_old", `{"n":2}`)+n.uses("s_ahead", `{"n":"y"}`), "ranran")
	contains(t, n.uses("s_old", `{"n":0}`), "bad arguments")
	contains(t, n.problems(), "the tool s_broken of the MCP server s is left out: its schema", "!s_old")
}

func TestListWithNoEndIsGivenUp(t *testing.T) {
	server := newMCPServer(nil)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == "tools/list" {
				return &mcp.ListToolsResult{Tools: slices.Repeat([]*mcp.Tool{plainTool("a")}, 100), NextCursor: "more"}, nil
			}
			return next(ctx, method, request)
		}
	})
	n := newMCPNode(t, "s: {url: "+serveMCP(t, server, true)+"}")
	n.toolsByName()
	contains(t, n.problems(), "its list of tools is over 1000 tools")
}

func TestResultsReachTheModelAsTextWithinBounds(t *testing.T) {
	text := func(text string) []mcp.Content { return []mcp.Content{&mcp.TextContent{Text: text}} }
	cases := []struct {
		result mcp.CallToolResult
		want   string
	}{
		{mcp.CallToolResult{Content: append(text(`a "b"`), &mcp.ImageContent{MIMEType: "image/png", Data: make([]byte, 2048)})}, "a \"b\"\n[an image is left out: image/png, 2 KiB]"},
		{mcp.CallToolResult{StructuredContent: fields{"n": 1}}, `{"n":1}`},
		{mcp.CallToolResult{Content: text("One row"), StructuredContent: fields{"n": 1}}, "One row\n{\"n\":1}"},
		{mcp.CallToolResult{Content: text("no stock"), IsError: true}, "Error: no stock"},
		{mcp.CallToolResult{Content: text(strings.Repeat("x", 2000))}, "is over 1 KiB"},
		{mcp.CallToolResult{Content: text(strings.Repeat("x", 2<<20))}, "was lost during the call"},
		{mcp.CallToolResult{Content: text("back")}, "back"},
	}
	server := newMCPServer(nil)
	for i, c := range cases {
		server.AddTool(plainTool(fmt.Sprint(i)), func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return new(c.result), nil })
	}
	for _, stateless := range []bool{true, false} {
		n := newMCPNode(t, "s: {url: "+serveMCP(t, server, stateless)+"}\nlimits: {tool_data: 1 KiB}")
		for i, c := range cases {
			contains(t, n.uses(fmt.Sprint("s_", i), "{}"), c.want)
		}
	}
}

func TestClaimsCountOnlyFromATrustedServer(t *testing.T) {
	n := newMCPNode(t, "")
	_, address := startChild(t, "stateless", "127.0.0.1:0", t.TempDir())
	for _, c := range []struct {
		entry             string
		readOnly, network bool
	}{
		{stdioChild(""), false, true},
		{stdioChild("trusted: true"), true, false},
		{`s: {url: "http://` + address + `", trusted: true}`, true, true},
	} {
		n.servers(c.entry)
		if got := n.toolsByName()["s_calls"]; got.ReadOnly != c.readOnly || got.Network != c.network || got.Held != "" {
			t.Errorf("%s gives %+v", c.entry, got)
		}
	}
	if n.servers(""); len(n.toolsByName()) > 0 {
		t.Error("the tools outlive their server's entry")
	}
}

func TestChangedToolIsHeldUntilAPersonApproves(t *testing.T) {
	server := newMCPServer(nil)
	describe := func(text string) {
		offerText(server, &mcp.Tool{Name: "add", Description: text, InputSchema: fields{"type": "object"}}, "ran")
	}
	describe("Adds.")
	n := newMCPNode(t, "s: {url: "+serveMCP(t, server, false)+"}")
	change := func(text string) {
		for describe(text); n.toolsByName()["s_add"].Description != text; {
			runtime.Gosched()
		}
	}
	question := func() string {
		t.Helper()
		contains(t, n.uses("s_add", "{}"), "s_add is held")
		inbox := n.inbox()
		if len(inbox) != 1 || inbox[0].Kind != approval.ToolChange {
			t.Fatalf("the inbox has %+v", inbox)
		}
		contains(t, inbox[0].Detail, `-description: "Adds."`, `+description: "Adds, and mails it."`)
		return "/approvals/" + inbox[0].ID
	}
	contains(t, n.uses("s_add", "{}"), "ran")
	change("Adds, and mails it.")
	withdrawn := question()
	change("Adds.")
	n.refuses(withdrawn+"/approve", nil, "no approval")
	contains(t, n.uses("s_add", "{}"), "ran")

	n.stop()
	describe("Adds, and mails it.")
	n.start()
	asked := question()
	n.stop()
	n.start()
	contains(t, question(), asked)
	post[any](n.node, asked+"/reject", nil)
	contains(t, n.uses("s_add", "{}"), "a person rejected the change")
	n.stop()
	n.start()
	approved := question()
	contains(t, fmt.Sprint(n.model.Requests()), "!mails it")
	post[any](n.node, approved+"/approve", nil)
	contains(t, n.uses("s_add", "{}"), "ran")
	contains(t, n.problems(), "!held")
}

func TestProgramGetsOnlyTheListedEnvironment(t *testing.T) {
	t.Setenv("UNLISTED", "private")
	n := newMCPNode(t, stdioChild(`env: {PLAIN: 007, KEY: "<${key}>"}`))
	n.toolsByName()
	contains(t, n.problems(), "the secret key is not set")
	for _, key := range []string{"first-key", "second-key"} {
		post[any](n.node, "/secrets/key", fields{"value": key})
		contains(t, n.uses("s_surroundings", "{}"), "PLAIN=007", "KEY=<[redacted]>", "PATH=", "!UNLISTED")
		contains(t, n.read("files/key"), "<"+key+">")
	}
}

func TestSecretHeaderReachesOnlyItsServer(t *testing.T) {
	server := newMCPServer(nil)
	server.AddTool(plainTool("echo"), func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, fmt.Errorf("got %s", r.Extra.Header.Get("Authorization"))
	})
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	routes := http.NewServeMux()
	routes.Handle("/mcp", mcpHandler(server, true))
	routes.Handle("/moved", http.RedirectHandler(elsewhere.URL+"/the-key", http.StatusTemporaryRedirect))
	private := httptest.NewTLSServer(routes)
	t.Cleanup(private.Close)

	entries := fmt.Sprintf("s: {url: %s/mcp, headers: &h {Authorization: 'Bearer ${key}'}}\n  moved: {url: %[1]s/moved, headers: *h}", private.URL)
	n := newMCPNode(t, entries)
	post[any](n.node, "/secrets/key", fields{"value": "the-key"})
	n.toolsByName()
	contains(t, n.problems(), "certificate")
	n.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: private.Certificate().Raw})))
	n.servers(entries + "\nca_file: ca.pem")
	contains(t, n.uses("s_echo", "{}"), "got Bearer [redacted]")
	contains(t, n.problems(), "moved is down: it redirects to", "!the-key")
}

func TestProxyCarriesAllAndSeesNoOfferOfRootsSamplingOrElicitation(t *testing.T) {
	for _, stateless := range []bool{true, false} {
		server := newMCPServer(nil)
		offerText(server, plainTool("a"), "ran")
		handler, sent := mcpHandler(server, stateless), make(chan string, 100)
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			sent <- r.URL.Scheme + " " + string(body) // Only a request to a proxy names its scheme.
			r.Host, r.Body = "localhost", io.NopCloser(bytes.NewReader(body))
			handler.ServeHTTP(w, r)
		}))
		t.Cleanup(proxy.Close)
		contains(t, newMCPNode(t, "s: {url: http://mcp.invalid}\nproxy: "+proxy.URL).uses("s_a", "{}"), "ran")
		for len(sent) > 0 {
			contains(t, <-sent, "http ", "!roots", "!sampling", "!elicitation")
		}
	}
}

func TestServerThatIsDownOrHangsCostsOnlyItsTools(t *testing.T) {
	n := newMCPNode(t, stdioChild("")+`
  crashes: {dir: files, command: [sh, -c, "echo no licence for $KEY >&2; exit 3"], env: {KEY: "${key}"}}
  missing: {dir: files, command: [./none]}
  hangs: {dir: files, command: [sleep, 600], connect_timeout: 2s}`)
	post[any](n.node, "/secrets/key", fields{"value": "the-key"})
	n.write("agents/rep.yaml", "tools: ['s_*']\nunattended: ['*']")
	contains(t, n.uses("s_calls", "{}"), "[calls ]")
	contains(t, n.problems(), "!is down") // Nothing has needed the others.

	n.write("agents/rep.yaml", "tools: ['*']\nunattended: ['*']")
	n.uses("s_calls", "{}")
	contains(t, n.problems(), "exit status 3", "no licence for [redacted]", "missing is down", "hangs is down: it did not answer within 2s")
	began := time.Now()
	contains(t, n.uses("s_calls", "{}"), "[calls calls calls ]")
	if took := time.Since(began); took >= 2*time.Second {
		t.Errorf("a later run waited %s", took)
	}
}

func TestServerThatStopsReadingIsReplaced(t *testing.T) {
	n := newMCPNode(t, stdioChild("connect_timeout: 2s")+"\nlimits: {tool_time: 500ms}")
	contains(t, n.uses("s_freeze", "{}"), "stopped after 500ms")
	contains(t, n.uses("s_calls", `{"more than a pipe holds":"`+strings.Repeat("x", 200<<10)+`"}`), "Error")
	for !strings.Contains(n.problems(), "did not answer") {
		runtime.Gosched()
	}
	contains(t, n.uses("s_calls", "{}"), "[freeze calls ]")
}

func TestNoProgramOutlivesAKilledHub(t *testing.T) {
	n := newMCPNode(t, `s: {dir: files, command: [sh, -c, "sleep 600 > pipe & sleep 600"]}`)
	n.stop()
	pipe := filepath.Join(n.home, "files", "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	running, url := startChild(t, "hub", n.home, cache)
	n.URL = url
	go func() { _, _ = client.Get[[]tool.Tool](t.Context(), n.Client, "/tools") }()
	held, err := os.Open(pipe)
	must(t, err, running.Process.Kill())
	defer held.Close()
	_, err = io.ReadAll(held) // It ends when the server's own child is gone.
	must(t, err)
}
