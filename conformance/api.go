package conformance

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/hubbub/hubbub/conformance/rawpeer"
)

// reply is the API's answer to one call.
type reply struct {
	status int
	body   any
	err    error
}

// upload is a body that is sent as it is.
type upload struct {
	bytes.Buffer
	contentType string
}

// ask makes a call written as "METHOD /path".
func (h Hub) ask(ctx context.Context, call string, body any) (*http.Response, error) {
	content, isRaw := body.(*upload)
	if !isRaw {
		content = &upload{contentType: "application/json"}
	}
	if body != nil && !isRaw {
		if err := json.NewEncoder(content).Encode(body); err != nil {
			return nil, err
		}
	}
	method, path, _ := strings.Cut(call, " ")
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(h.URL, "/")+"/api"+path, &content.Buffer)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+h.Token)
	request.Header.Set("Content-Type", content.contentType)
	return http.DefaultClient.Do(request)
}

const inviting = "POST /peers/invite"

var printedCode = regexp.MustCompile(`(?i)\b([0-9A-Z]{4}-?){3}[0-9A-Z]{4}\b`)

// invite stands in for the API of a hub that has none.
func (h Hub) invite(ctx context.Context) reply {
	shell := []string{"sh", "-c"}
	if runtime.GOOS == "windows" {
		shell = []string{"cmd", "/C"}
	}
	printed, err := exec.CommandContext(ctx, shell[0], shell[1], h.Invite).Output()
	if err != nil || !printedCode.Match(printed) {
		return reply{err: errors.Join(fmt.Errorf("%q printed no pairing code", h.Invite), err)}
	}
	return reply{status: http.StatusOK, body: map[string]any{"code": string(printedCode.Find(printed))}}
}

// field gives a text in a call's answer.
func (h Hub) field(ctx context.Context, call, name string) (string, error) {
	answer := h.call(ctx, call, nil)
	if fields, _ := answer.body.(map[string]any); fields[name] != nil || answer.err != nil {
		return text(fields[name]), answer.err
	}
	return "", fmt.Errorf("%s gave no %s: %d %.300q", call, name, answer.status, text(answer.body))
}

// peerAddress gives the port that the API names, on the API's own host.
func (h Hub) peerAddress(ctx context.Context) (string, error) {
	listens, err := h.field(ctx, "GET /status", "quic")
	api, urlErr := url.Parse(h.URL)
	_, port, splitErr := net.SplitHostPort(listens)
	if err = cmp.Or(err, urlErr, splitErr); err != nil {
		return "", err
	}
	return net.JoinHostPort(api.Hostname(), port), nil
}

// dismiss has the hub forget a peer, which may never have paired, and closes that.
func (h Hub) dismiss(peer *rawpeer.Peer) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	h.call(ctx, "DELETE /peers/"+peer.Name, nil)
	_ = peer.Close()
}

func (h Hub) call(ctx context.Context, call string, body any) reply {
	if h.URL == "" && call == inviting {
		return h.invite(ctx)
	}
	response, err := h.ask(ctx, call, body)
	if err != nil {
		return reply{err: err}
	}
	defer response.Body.Close()
	answer := reply{status: response.StatusCode}
	answer.err = json.NewDecoder(response.Body).Decode(&answer.body)
	return answer
}

func (r *run) check(s step, answer reply) error {
	if fails, byRuntime := s.Fails.(map[string]any); byRuntime {
		s.Fails = fails[r.stage.runtime]
	}
	if s.Fails != nil {
		s.Status, s.Want = map[string]any{"above": http.StatusBadRequest - 1}, map[string]any{"message": map[string]any{"like": s.Fails}}
	}
	switch {
	case answer.err != nil:
		return answer.err
	case s.Status == nil && answer.status/100 != 2, r.match(s.Status, answer.status) != nil:
		return fmt.Errorf("the API answered %d: %v", answer.status, answer.body)
	}
	return r.match(s.Want, answer.body)
}

// api makes a call. It repeats a GET until the answer matches, since the wire and the API keep no common order.
func (r *run) api(ctx context.Context, s step) error {
	if s.Optional && r.hub.URL == "" {
		return nil
	}
	for {
		err := r.check(s, r.hub.call(r.ctx, s.text(), s.Body))
		if s.Repeat--; err == nil && s.Repeat > 0 {
			continue
		} else if err == nil || !strings.HasPrefix(s.text(), "GET ") {
			return err
		}
		select {
		case <-time.After(5 * time.Millisecond):
		case <-ctx.Done():
			return err
		}
	}
}

func (r *run) state(ctx context.Context, s step) error {
	want := s.Value
	if name, ok := want.(string); ok {
		want = map[string]any{"state": name}
	}
	return r.api(ctx, step{Value: "GET /conversations/" + text(r.values["id"]), Want: want})
}

// begin makes a call that cannot end until the case has played its part.
func (r *run) begin(_ context.Context, s step) error {
	begun := make(chan reply, 1)
	r.begun = begun
	r.background.Go(func() { begun <- r.hub.call(r.ctx, s.text(), s.Body) })
	return nil
}

func (r *run) finish(ctx context.Context, s step) error {
	select {
	case answer := <-r.begun:
		return r.check(step{Want: s.Value, Status: s.Status}, answer)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *run) watch(_ context.Context, s step) error {
	response, err := r.hub.ask(r.ctx, "GET /conversations/"+s.text()+"/events", nil) //nolint:bodyclose // The end of the case closes it.
	if err == nil {
		r.events = bufio.NewReader(response.Body)
	}
	return err
}

// told checks the watcher's next event.
func (r *run) told(_ context.Context, s step) error {
	for {
		line, err := r.events.ReadString('\n')
		if err != nil {
			return err
		}
		if data, ok := strings.CutPrefix(line, "data:"); ok {
			var event any
			if err := json.Unmarshal([]byte(data), &event); err != nil {
				return err
			}
			return r.match(s.Value, event)
		}
	}
}
