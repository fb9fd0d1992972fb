package model

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"pgregory.net/rapid"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// The flag -rapid.seed tries another.
func init() { _ = flag.Set("rapid.seed", "1") }

var silent = Request{Say: func(string) {}, Think: func(string) {}}

// raw makes a stream. A line in brackets is a delta's tool calls, one that starts
// with a quote is a delta's fields, and any other stands as it is.
func raw(lines ...string) (stream string) {
	for _, line := range lines {
		if line[0] == '[' {
			line = `"tool_calls":` + line
		}
		if line[0] == '"' {
			line = `data: {"choices":[{"delta":{` + line + `}}]}`
		}
		stream += line + "\n\n"
	}
	return stream
}

const stop = `data: {"choices":[{"finish_reason":"stop"}]}`

// read gives a stream's reply as "text|thinking|calls", or its error.
func read(t *testing.T, model config.Model, stream string) (Reply, string) {
	t.Helper()
	reply, err := readStream(iotest.HalfReader(strings.NewReader(stream)), model, silent, func() {})
	var calls, ids []string
	for _, call := range reply.Calls {
		if call.ID == "" || slices.Contains(ids, call.ID) || err != nil {
			t.Errorf("the calls are %+v, with the error %v", reply.Calls, err)
		}
		calls, ids = append(calls, call.Name+call.Arguments), append(ids, call.ID)
	}
	if err != nil {
		return reply, err.Error()
	}
	return reply, reply.Text + "|" + reply.Thinking + "|" + strings.Join(calls, " ")
}

func reads(t *testing.T, want string, lines ...string) Reply {
	t.Helper()
	reply, got := read(t, config.Model{}, raw(lines...))
	if got != want {
		t.Errorf("got %.200s, want %.200s", got, want)
	}
	return reply
}

// contains checks for each text, or for its absence if it starts with "!".
func contains(t *testing.T, got any, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if text, absent := strings.CutPrefix(want, "!"); strings.Contains(fmt.Sprint(got), text) == absent {
			t.Errorf("want %s in: %v", want, got)
		}
	}
}

// sent gives the body of the request for messages that have been through the journal.
func sent(t *testing.T, model config.Model, request Request) string {
	t.Helper()
	journalled, _ := json.Marshal(request.Messages)
	if request.Messages = nil; json.Unmarshal(journalled, &request.Messages) != nil {
		t.Fatalf("cannot read %s", journalled)
	}
	post, err := newPost(t.Context(), model, nil, request)
	if err != nil {
		t.Fatal(err)
	}
	body, _ := io.ReadAll(post.Body)
	return string(body)
}

func TestThinkingStaysOutOfTheTextHoweverItIsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var said, thought string
		tags := thinkTags{say: func(s string) { said += s }, think: func(s string) { thought += s }}
		for rest := " <think>a < b </thin </think>\n<b>hi</think>"; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "size")
			tags.write(rest[:n])
			rest = rest[n:]
		}
		if tags.end(); said != "<b>hi</think>" || thought != "a < b </thin " {
			t.Fatalf("said %q, thought %q", said, thought)
		}
	})
}

func TestFailuresNameTheirCauseAndNeverTheKey(t *testing.T) {
	t.Setenv("TEST_KEY", "sk-secret")
	hang := func(w http.ResponseWriter, r *http.Request, stream string) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, stream)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
	const short, long = config.Duration(20 * time.Millisecond), config.Duration(time.Minute)
	for want, c := range map[string]struct {
		first, idle config.Duration
		serve       http.HandlerFunc
	}{
		"/v1/chat/completions answered 401 Unauthorized: bad Bearer [redacted]": {long, long, func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, fmt.Sprintf(`{"error":{"message":"bad %s"}}`, r.Header.Get("Authorization")), http.StatusUnauthorized)
		}},
		"answered 200 OK: check `url`":                    {long, long, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") }},
		"no first token after 20ms (first_token_timeout)": {short, long, func(w http.ResponseWriter, r *http.Request) { hang(w, r, raw(": wait")) }},
		"no more tokens after 20ms (idle_timeout)":        {long, short, func(w http.ResponseWriter, r *http.Request) { hang(w, r, raw(`"content":"a"`)) }},
	} {
		server := httptest.NewServer(c.serve)
		_, err := NewClient(os.Getenv).Complete(t.Context(), config.Model{
			Name: "m", URL: server.URL + "/v1/", Key: "TEST_KEY", ConnectTimeout: long, FirstTokenTimeout: c.first, IdleTimeout: c.idle,
		}, silent)
		if server.Close(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzStreamedTextIsTheReply(f *testing.F) {
	f.Add(raw(`"content":"<think>a</think>b"`, `[{"index":0,"function":{"name":"f","arguments":{}}}]`, stop))
	f.Fuzz(func(t *testing.T, stream string) {
		said := ""
		reply, err := readStream(strings.NewReader(stream), config.Model{}, Request{Say: func(s string) { said += s }, Think: silent.Think}, func() {})
		if err == nil && reply.Text != said {
			t.Fatalf("streamed %q, and replied %q", said, reply.Text)
		}
	})
}

func FuzzEnvelopeReadsAChunkAsDecodingDoes(f *testing.F) {
	f.Add(`{"id":"1","choices":[{"delta":{"content": "a"}}]}`, `{"id":"1","choices":[{"delta":{"content": "b c"}}]}`, config.OpenAI)
	f.Add(`{"type":"content_block_delta","delta":{"text":"a"}}`, `{"type":"content_block_delta","delta":{"text":"b c"}}`, config.Anthropic)
	f.Fuzz(func(t *testing.T, first, second, api string) {
		var texts [2]string
		for i := range texts {
			a := newAssembly(config.Model{API: api}, silent)
			if _ = a.add([]byte(first)); i == 0 {
				a.envelope = envelope{}
			}
			err := a.add([]byte(second))
			texts[i] += fmt.Sprint(a.text.String(), err, a.size, a.finished, len(a.calls), a.thinking.String())
		}
		if texts[0] != texts[1] {
			t.Fatalf("decoding gives %q, and the envelope %q", texts[0], texts[1])
		}
	})
}
