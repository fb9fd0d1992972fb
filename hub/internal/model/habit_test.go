package model

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const ranOut = `data: {"choices":[{"finish_reason":"length"}]}`

// spelled streams a text letter by letter, from a model that the server calls by a name.
func spelled(served, text, end string) string {
	lines := []string{`data: {"model":"` + served + `"}`}
	for letter := range strings.SplitSeq(text, "") {
		quoted, _ := json.Marshal(letter)
		lines = append(lines, `"content":`+string(quoted))
	}
	return raw(append(lines, end)...)
}

func TestThinkingThatTheTemplateOpenedIsNoTextAndAQuotedTagIs(t *testing.T) {
	for _, c := range []struct{ name, served, text, end, want string }{
		{"qwq", "", "hmm\n</think>\n\nYes", stop, "Yes|hmm\n"},
		{"m", "org/model", `Say "Yes"</think>"Yes"`, stop, `"Yes"|Say "Yes"`},
		{"big-32B", "", "Why <think> or `</think>`? </think> Yes", stop, "Yes|Why <think> or `</think>`? "},
		{"qwq", "", "<think></think>a</think>b", stop, "a</think>b|"},
		{"qwq", "", "Yes, `</think>` ends it", stop, "Yes, `</think>` ends it|"},
		{"qwq", "", "Yes", finish("normal"), "Yes|"},
		{"qwq", "", "hmm, and", ": gone", "|the stream ended before the reply did"},
		{"m", "", "Write </think> last", stop, "Write </think> last|"},
		{"m", "", "<b><think>\nx\n</think>\n", stop, "<b><think>\nx\n</think>\n|"},
		{"m", "", "So:\n```\n</think>\n```", stop, "So:\n```\n</think>\n```|"},
		{"m", "", "hmm</think>Yes", stop, "hmm</think>|" + ErrUnmarked.Error()},
	} {
		var said, thought string
		stream := iotest.OneByteReader(strings.NewReader(spelled(c.served, c.text, c.end)))
		reply, err := readStream(stream, config.Model{Model: c.name}, Request{Say: func(s string) { said += s }, Think: func(s string) { thought += s }}, func() {})
		if err != nil {
			thought += err.Error()
		} else if reply.Text != said || reply.Thinking != thought {
			t.Errorf("%q: streamed %q and %q, and replied %+v", c.text, said, thought, reply)
		}
		if got := said + "|" + thought; got != c.want {
			t.Errorf("%s, %q: got %q, want %q", c.name, c.text, got, c.want)
		}
	}
}

func TestHeldReplyThatIsCutOffIsKeptAndNotPassedOn(t *testing.T) {
	const private = "[HANDOFF] our limit is 41"
	leak := func(s string) { t.Errorf("passed on %q", s) }
	reply, err := readStream(strings.NewReader(spelled("", private, ranOut)), config.Model{Model: "qwq"}, Request{Say: leak, Think: leak}, func() {})
	if err != nil || reply.Text != "" || reply.Thinking != private {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestOnlyNamesThatMayThinkAreHeldAtFirst(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "DeepSeek-R1 r1 qwen3 Qwen/QwQ llama-3.1-8b-instruct mine:latest x.gguf glm-4.7 MiniMax-M2 k2-thinking",
		false: "gpt-5.4 gpt-4o-mini claude-sonnet-5-6 gemini-2.5-pro qwen-plus my-deployment server1",
	} {
		for name := range strings.FieldsSeq(names) {
			if (habit{}).holds(name, "") != want {
				t.Errorf("%s: want held to be %v", name, want)
			}
		}
	}
}

func TestModelIsHeldOnlyWhileItMayStartInThinking(t *testing.T) {
	data, err := store.Open(t.TempDir(), slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	long := strings.Repeat("word ", 20)
	plain, thinks := spelled("a", long, stop), spelled("a", long+"\n</think>\n"+long, stop)
	for i, c := range []struct {
		name, last, stream, want string
	}{
		{"qwen3", User, spelled("a", long, ranOut), "nothing"},
		{"qwen3", User, plain, "held"},
		{"qwen3", User, plain, "live"},
		{"qwen3", User, spelled("b", long, stop), "held"},
		{"m", User, plain, "live"},
		{"m", User, thinks, "failed"},
		{"m", User, thinks, "live"},
		{"m", ToolRole, plain, "held"},
		{"m", User, plain, "held"},
		{"m", User, plain, "held"},
		{"m", User, plain, "held"},
		{"m", User, plain, "live"},
	} {
		model, client := named("local", nil), (&script{answers: []answer{{status: 200, body: c.stream}}}).client()
		model.Model, client.Store = c.name, data
		var pieces []string
		request := Request{Messages: []Message{{Role: c.last}}, Say: func(s string) { pieces = append(pieces, s) }, Think: silent.Think}
		client.http.Transport = trickle{client.http.Transport}
		_, err := client.Complete(t.Context(), *model, request)
		got := []string{"nothing", "held", "live"}[min(len(pieces), 2)]
		if err != nil {
			got = "failed"
		} else if said := strings.Join(pieces, ""); said != long && said != "" {
			t.Errorf("call %d said %q", i, said)
		}
		if got != c.want {
			t.Fatalf("call %d: it was %s, want %s", i, got, c.want)
		}
	}
}

// trickle gives each answer a byte at a time.
type trickle struct{ http.RoundTripper }

func (t trickle) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(r)
	if err == nil {
		response.Body = io.NopCloser(iotest.OneByteReader(response.Body))
	}
	return response, err
}

func TestNotFoundSuggestsTheVersionThatTheURLLacks(t *testing.T) {
	model, missing := named("a", nil), []answer{{status: 404, body: "404 page not found"}}
	tries(t, model, missing, "`url` to end in /v1")
	model.URL += "/v1"
	tries(t, model, missing, "404", "!to end in")
}
