package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hubbub/hubbub/hub/bench/shout"
)

// In run n an agent is asked to shout part n. Its model calls the tool and,
// once it is shown the right result, answers with tokens that are numbered from n.
const (
	agentPrompt  = "You shout the names of parts."
	taskFormat   = "Shout part %d."
	answerToken  = "#%06d" // With no space, which a hub trims from the start of a reply.
	answerTokens = 200
	answers      = 1000 // how many differ
)

// script is the OpenAI-compatible server behind both sides' agents. It formats
// its answers ahead, so as to take little of the processors that it shares with them.
type script struct {
	pace
	text   string
	chunks []byte

	begun    atomic.Int64
	together chan struct{}
}

// pace is how answers are sent. The zero pace sends each at once, in one write.
type pace struct {
	// Together is how many answers must have begun before any goes past its first token.
	Together int
	Interval time.Duration
	// NoTool has the model answer without calling the tool.
	NoTool bool
}

func newScript(p pace) *script {
	s := &script{pace: p, together: make(chan struct{})}
	for number := range answers + answerTokens {
		s.text += fmt.Sprintf(answerToken, number)
		s.chunks = append(s.chunks, chunk(fmt.Sprintf(`{"content":%q}`, s.text[len(s.text)-tokenLen:]), "null")...)
	}
	return s
}

func serveScript(o order) (address, func() error, error) { //nolint:unparam // Every role has this signature.
	server := httptest.NewServer(newScript(o.Pace))
	return address{URL: server.URL}, func() error { server.Close(); return nil }, nil
}

func (s *script) answer(run int) string {
	return s.text[run%answers*tokenLen:][:answerTokens*tokenLen]
}

// ServeHTTP ignores failed writes: the reader finds that tokens are missing.
func (s *script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	opening, _, _ := strings.Cut(taskFormat, "%")
	turn := body[max(0, bytes.LastIndex(body, []byte(opening))):] // Earlier turns of the thread come before it.
	var run int
	if _, err := fmt.Fscanf(bytes.NewReader(turn), taskFormat, &run); err != nil {
		http.Error(w, "the request has no task", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	switch {
	case bytes.Contains(body, []byte("material to summarize")):
		_, _ = io.WriteString(w, chunk(`{"content":"Parts were shouted."}`, `"stop"`)+"data: [DONE]\n\n")
	case !s.NoTool && !bytes.Contains(turn, []byte(`"tool_call_id"`)):
		call := fmt.Sprintf(`{"role":"assistant","tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%q,"arguments":%q}}]}`,
			run, shout.Name, fmt.Sprintf(`{"text":"part %d"}`, run))
		_, _ = io.WriteString(w, chunk(call, "null")+chunk("{}", `"tool_calls"`)+"data: [DONE]\n\n")
	case s.NoTool || bytes.Contains(turn, fmt.Appendf(nil, `{\"text\":\"PART %d\",\"words\":2}`, run)):
		s.say(w, r, run)
		_, _ = io.WriteString(w, chunk("{}", `"stop"`)+"data: [DONE]\n\n")
	default:
		http.Error(w, fmt.Sprintf("the tool's result is wrong: %.400s", turn), http.StatusBadRequest)
	}
}

func (s *script) say(w http.ResponseWriter, r *http.Request, run int) {
	size := len(s.chunks) / (answers + answerTokens)
	chunks := s.chunks[run%answers*size:][:answerTokens*size]
	if s.Together == 0 {
		_, _ = w.Write(chunks)
		return
	}
	if s.begun.Add(1) == int64(s.Together) {
		close(s.together)
	}
	for ; len(chunks) > 0; chunks = chunks[size:] {
		_, _ = w.Write(chunks[:size])
		w.(http.Flusher).Flush()
		if _, err := receive(r.Context(), s.together); err != nil {
			return
		}
		time.Sleep(s.Interval)
	}
}
