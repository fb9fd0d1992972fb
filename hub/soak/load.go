package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// ledger is what one hub has acknowledged. A request that a kill left unanswered may have taken effect or not.
type ledger struct {
	asked         int
	conversations map[string]string // id → the state in which it must end, or "" if a termination may have come in time
	versions      digests
	executions    map[string]bool // by id
}

type digests map[version][sha256.Size]byte

type version struct {
	doc    document.ID
	number int
}

func newLedger() ledger {
	return ledger{conversations: map[string]string{}, versions: digests{}, executions: map[string]bool{}}
}

// act asks a hub for one thing. No two acts have the same label, which ends in the name of a peer.
type act func(h, peer *hub, label string, random *rand.Rand) error

// load does all acts equally often, and each at least once, so that the shortest warm-up has taken every path.
func (s *soak) load(busy context.Context, h *hub, random *rand.Rand) {
	acts := []act{s.converse, s.negotiate, s.walkOut, s.push("api"), s.push("design"), s.runErrand, s.deliver}
	for more := true; more; more = busy.Err() == nil {
		for _, i := range random.Perm(len(acts)) {
			peer := pick(random, h.peers)
			h.ledger.asked++
			if err := acts[i](h, peer, fmt.Sprintf("%s-%d-%s", h.name, h.ledger.asked, peer.name), random); err != nil {
				s.excuse(h, err)
				s.tally.add(unanswered, 1)
			}
			sleep(busy, upTo(random, 3**pace))
		}
	}
}

// excuse ends the soak, unless a kill can explain the error.
func (s *soak) excuse(h *hub, err error) {
	if _, refused := errors.AsType[*api.Error](err); err != nil && (refused || errors.Is(err, errRefused) || h.steady) {
		s.fail(fmt.Errorf("%s: %w", h.name, err))
	}
}

func forgive(err error, codes ...refusal.Code) error {
	if refused, ok := errors.AsType[*api.Error](err); ok && slices.Contains(codes, refused.Code) {
		return nil
	}
	return err
}

func (s *soak) invite(h, peer *hub, topic, end string, part conversation.Part) (string, error) {
	started, err := client.Post[conversation.Conversation](s.ctx, h.Client, "/conversations", conversation.Start{Peer: peer.name, Topic: topic, Rounds: new(3), Part: part})
	if err == nil {
		h.ledger.conversations[started.ID] = end
	}
	return started.ID, err
}

func (s *soak) converse(h, peer *hub, label string, _ *rand.Rand) error {
	_, err := s.invite(h, peer, label, conversation.Completed, conversation.Part{})
	return err
}

// negotiate has an attachment, without which neither agent speaks, and an outcome to approve.
func (s *soak) negotiate(h, peer *hub, label string, random *rand.Rand) error {
	terms := conversation.File{Name: "terms.txt", Text: prose(label, random)}
	_, err := s.invite(h, peer, label, conversation.Approved, conversation.Part{Approval: true, Attach: []conversation.File{terms}})
	return err
}

// walkOut has either side terminate. Only the initiator's word is sure to come in time.
func (s *soak) walkOut(h, peer *hub, label string, random *rand.Rand) error {
	leaver, pause := pick(random, []*hub{h, peer}), upTo(random, 2*time.Second)
	id, err := s.invite(h, peer, walkOutPrefix+label, "", conversation.Part{})
	if err != nil {
		return err
	}
	sleep(s.ctx, pause)
	if _, err = client.Post[any](s.ctx, leaver.Client, client.Path("conversations", id, "terminate"), nil); err == nil && leaver == h {
		h.ledger.conversations[id] = conversation.Terminated
	}
	s.excuse(leaver, forgive(err, refusal.NotFound, refusal.Conflict)) // It has not arrived yet, or is over.
	return nil
}

func (s *soak) push(kind string) act {
	return func(h, _ *hub, label string, random *rand.Rand) error {
		push := document.Push{Project: h.project, DocID: document.ID(h.project + "/" + kind), Content: prose(label, random)}
		receipt, err := client.Post[document.Receipt](s.ctx, h.Client, "/documents", push)
		if err != nil {
			return err
		}
		pushed := version{push.DocID, receipt.Version}
		if _, given := h.ledger.versions[pushed]; given {
			s.fail(fmt.Errorf("%s has given out version %d of its %s twice", h.name, receipt.Version, kind))
		}
		h.ledger.versions[pushed] = sha256.Sum256([]byte(push.Content))
		return nil
	}
}

// prose has from 1 to 2,048 lines, so that some texts are stored inline and some fill several of a stream's windows.
func prose(label string, random *rand.Rand) string {
	var text strings.Builder
	for range 1 << random.IntN(12) {
		fmt.Fprintf(&text, "%s: the café's order 订单 has %d items.%s", label, random.IntN(1000), pick(random, []string{"\n", "\r\n"}))
	}
	return text.String()
}

func (s *soak) runErrand(h, _ *hub, label string, _ *rand.Rand) error {
	started, err := client.Post[workflow.Execution](s.ctx, h.Client, "/workflows/errand/run", workflow.Start{Request: label})
	if err == nil {
		h.ledger.executions[started.ID] = true
	}
	return err
}

// deliver calls a webhook twice with one key, as a sender that has missed the answer would.
func (s *soak) deliver(h, _ *hub, label string, random *rand.Rand) (err error) {
	for _, pause := range []time.Duration{0, upTo(random, time.Second)} {
		sleep(s.ctx, pause)
		var delivered workflow.Delivered
		text, sendErr := h.raw(s.ctx, http.MethodPost, "/api/workflows/hook/webhook", label, http.Header{"Idempotency-Key": {label}})
		if err = cmp.Or(sendErr, json.Unmarshal(text, &delivered)); err == nil {
			h.ledger.executions[delivered.ID] = true
		}
		s.excuse(h, err)
	}
	return err
}

// attend is a hub's person.
func (s *soak) attend(attending context.Context, h *hub) {
	for ; attending.Err() == nil; sleep(attending, 500*time.Millisecond) {
		s.excuse(h, s.approve(h))
	}
}

// approve says yes to what the load asks for. Any other question stays, and so the hub is never quiet.
func (s *soak) approve(h *hub) error {
	questions, err := client.List[approval.Approval](s.ctx, h.Client, "/approvals", 0)
	for _, q := range questions {
		if err == nil && slices.Contains([]approval.Kind{approval.Share, approval.Outcome, approval.Step}, q.Kind) {
			_, err = client.Post[any](s.ctx, h.Client, client.Path("approvals", q.ID, "approve"), approval.Answer{Space: space})
		}
	}
	return err
}
