package hub_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

// longReply is 8 KB of prose, lists, tables and code, and differs for each call.
func longReply(c *modeltest.Call) {
	paragraph := fmt.Sprintf("In call %d, the **second** supplier is cheaper by `4.20`, though its [terms](https://example.com/terms) leave the freight to us. ", c.N) +
		strings.Repeat("We should weigh that against the lead time, which has slipped twice this year. ", 4) + "\n\n"
	c.Say(strings.Repeat("## Findings\n\n"+paragraph+paragraph+strings.Repeat("- A point worth *making*, in a line\n", 6)+"\n"+paragraph+offer+"\n"+paragraph, 4)[:8000])
}

// BenchmarkConsolePages times whole pages over HTTP. Nothing is cached, so each is a first view.
func BenchmarkConsolePages(b *testing.B) {
	ada, _ := pair(b, longReply, longReply)
	id := ada.invite(100)
	if got := len(ada.await(id, conversation.Completed).Messages); got != 200 {
		b.Fatalf("there are %d messages", got)
	}
	n := newNode(b, "cy", accepting, longReply)
	var chatting sync.WaitGroup
	for thread := range 20 {
		chatting.Go(func() {
			for range 500 {
				for _, err := range n.Chat(b.Context(), chat.Message{Agent: "rep", Thread: fmt.Sprint("t", thread), Text: "Go on"}) {
					if err != nil {
						b.Error(err)
					}
				}
			}
		})
	}
	chatting.Wait()
	for _, c := range []struct {
		name, path, holds string
		on                *node
		times             int
	}{
		{"200 messages", "/conversations/" + id, `<article class="message`, ada, 200},
		{"10,000 runs", "/runs", "<tr id=", n, 100},
		{"10,000 runs, last page", "/runs?cursor=100", "<tr id=", n, 100},
		{"500 turns", "/chat/t0", `class="turn"`, n, 50},
		{"network", "/network", `id="peer-`, ada, 1},
		{"plugins", "/plugins", `id="plugin-`, n, 9},
		{"settings", "/settings", `id="model-default"`, n, 1},
	} {
		b.Run(c.name, func(b *testing.B) {
			if got := strings.Count(c.on.request("GET "+c.path, ""), c.holds); got != c.times {
				b.Fatalf("the page has %d of %s", got, c.holds)
			}
			for b.Loop() {
				request, _ := http.NewRequestWithContext(b.Context(), http.MethodGet, c.on.URL+c.path, nil)
				request.Header.Set("Authorization", "Bearer "+c.on.Token)
				response, err := http.DefaultClient.Do(request)
				must(b, err)
				_, err = io.Copy(io.Discard, response.Body)
				must(b, err, response.Body.Close())
			}
		})
	}
}

func TestConsoleLoadsLittleScript(t *testing.T) {
	p := newBrowser(t).signIn(newNode(t, "ada", accepting, nil))
	size := eval[int](p, `performance.getEntriesByType("resource").filter(r => r.name.endsWith(".js")).reduce((sum, r) => sum + r.decodedBodySize, 0)`)
	if t.Logf("%d bytes", size); size == 0 || size >= 100_000 {
		t.Error("that is not within 100 KB")
	}
}
