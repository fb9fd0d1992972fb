package hub_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/peer"
)

func (n *node) inbox() []approval.Approval { return get[[]approval.Approval](n, "/approvals") }

// asked waits for the inbox to hold one question, of this kind.
func (n *node) asked(kind approval.Kind) string {
	for {
		if questions := n.inbox(); len(questions) == 1 && questions[0].Kind == kind {
			return "/approvals/" + questions[0].ID
		}
	}
}

// pending gives a conversation whose outcome both must approve.
func pending(ada, bob *node) string {
	bob.write("agents/rep.yaml", "public: {}")
	id := post[conversation.Conversation](ada, "/conversations", fields{"peer": "bob", "topic": "Lunch", "rounds": 1, "approval": true}).ID
	bob.await(id, conversation.Invited)
	bob.do(id, "accept", fields{"approval": true})
	ada.await(id, conversation.PendingApproval)
	bob.await(id, conversation.PendingApproval)
	return id
}

func TestApprovalIsOnlyOfTheOutcomeThatWasSeen(t *testing.T) {
	ada, bob := pair(t, says("[PROPOSAL] Noodles"), says("[DECISION] Yes"))
	id := pending(ada, bob)
	path, before := "/conversations/"+id, ada.asked(approval.Outcome)
	bob.do(id, "edit", fields{"summary": "Ada pays"})
	ada.refuses(path+"/approve", nil, "you have not seen this one")
	ada.refuses(before+"/approve", nil, "no approval has an id")
	contains(t, fmt.Sprint(ada.show(id).Outcome), "Ada pays bob")
	ada.do(id, "approve", nil)
	ada.refuses(path+"/approve", nil, "approved it already")

	ada.do(id, "edit", fields{"summary": "Each pays"})
	if o := ada.show(id).Outcome; o.Approved != nil || len(o.Awaiting) != 2 {
		t.Fatalf("after an edit, the outcome is %+v", o)
	}
	ada.do(id, "approve", nil)
	bob.until(id, func(e conversation.Event) bool { return e.Outcome != nil && e.Outcome.Summary == "Each pays" })
	post[any](bob, bob.asked(approval.Outcome)+"/approve", nil)
	for _, n := range []*node{ada, bob} {
		contains(t, fmt.Sprint(n.await(id, conversation.Approved).Outcome, n.inbox()), "Each pays", "[ada bob] []} []")
		n.refuses(path+"/edit", fields{"summary": "Too late"}, "is approved")
	}
	file, err := bob.Download(t.Context(), path+"/export")
	must(t, err)
	if document, err := conversation.Verify(file); err != nil || !document.Hubs[0].Approved || document.Hubs[0].ID != get[api.Status](ada, "/status").ID {
		t.Errorf("the export gives %+v, %v", document, err)
	}
}

func TestPeersEditIsNotApprovedByOneWhoHasSeenNoOutcome(t *testing.T) {
	ada, bob := pair(t, says("Noodles"), says("Yes"))
	id := post[conversation.Conversation](ada, "/conversations", fields{"peer": "bob", "topic": "Lunch", "rounds": 1, "approval": true}).ID
	bob.await(id, conversation.PendingApproval)
	bob.do(id, "edit", fields{"summary": "Ada pays"})
	ada.refuses("/conversations/"+id+"/approve", nil, "you have not seen this one")
	ada.refuses(ada.asked(approval.Outcome)+"/approve", nil, "you have not seen this one")
	_, err := ada.Download(t.Context(), "/conversations/"+id+"/export")
	must(t, err)
	ada.do(id, "approve", nil)
}

func TestPostThatTheWebhookWillNeverTakeHoldsUpNoOther(t *testing.T) {
	var refused atomic.Bool
	posted := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !refused.Swap(true) {
			w.WriteHeader(http.StatusBadRequest)
		} else {
			posted <- string(body)
		}
	}))
	defer hook.Close()
	ada, bob := pair(t, says("Hi"), says("Hi"))
	bob.webhook = hook.URL
	bob.settings("")
	bob.write("agents/rep.yaml", "public: {}")
	ada.invite(1)
	bob.asked(approval.Invitation)
	next := ada.invite(1)
	contains(t, <-posted, next)
}

func TestRejectedOutcomeIsResubmittedOrReopened(t *testing.T) {
	ada, bob := pair(t, says("Noodles"), says("Yes"))
	id := pending(ada, bob)
	bob.do(id, "reject", fields{"comment": "Too dear"})
	contains(t, ada.await(id, conversation.Rejected).Reason, "bob: Too dear")
	ada.refuses("/conversations/"+id+"/approve", nil, "is rejected")
	ada.asked(approval.Rejection)
	ada.do(id, "edit", fields{"summary": "Cheap noodles"})
	ada.do(id, "reject", fields{"comment": "Think again"})
	bob.until(id, func(e conversation.Event) bool {
		return e.Conversation != nil && e.Conversation.Reason == "ada: Think again"
	})
	bob.refuses("/conversations/"+id+"/reopen", fields{"rounds": 100}, "at most 100 in all")
	bob.do(id, "reopen", fields{"rounds": 1})
	if got := ada.await(id, conversation.PendingApproval); len(got.Messages) != 4 || got.Outcome.Rounds != 2 || got.Outcome.EditedBy != "" {
		t.Errorf("after reopening: %+v", got.Outcome)
	}
	file, err := ada.Download(t.Context(), "/conversations/"+id+"/export")
	must(t, err)
	contains(t, fmt.Sprint(ada.show(id).Rejections, string(file)), "[{bob Too dear} {ada Think again}]", "## Rejected by `bob`")
	contains(t, ada.model.Requests()[1], "I reject the outcome: Too dear", "round 2 of 2")
}

func TestWhatCrossedWithTheEndIsShownAsLate(t *testing.T) {
	ada, bob := pair(t, says("Noodles"), says("Yes"))
	id := pending(ada, bob)
	bob.do(id, "approve", nil)
	bob.stop()
	ada.do(id, "approve", nil)
	ada.stop()
	bob.start()
	bob.do(id, "terminate", fields{"reason": "No deal"})
	if got := bob.show(id); got.State != conversation.Terminated || !got.Pending {
		t.Fatalf("offline, it is %+v", got.Conversation)
	}
	// Both have new ports, so only pairing again joins them.
	ada.start()
	bob.join(ada)
	for _, n := range []*node{ada, bob} {
		for n.show(id).Late == nil {
		}
		contains(t, fmt.Sprint(n.show(id)), " approved ", "[{bob terminate No deal}]")
	}
}

func TestInboxHoldsWhatWaitsAndTheWebhookMissesNone(t *testing.T) {
	var failed atomic.Bool
	posted := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); failed.Swap(true) {
			posted <- string(body)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	defer hook.Close()
	ada, bob := pair(t, says("Hi"), func(c *modeltest.Call) {
		if c.Has("Go ahead") {
			c.Say("Fine")
		} else {
			c.Say("[HANDOFF] May I?")
		}
	})
	bob.webhook = hook.URL
	bob.settings("")
	bob.write("agents/rep.yaml", "public: {}")
	id := post[conversation.Conversation](ada, "/conversations", fields{"peer": "bob", "topic": "<!channel>", "rounds": 1}).ID
	contains(t, <-posted, `{"hub":"bob","text":"ada invites you to a conversation",`, `"kind":"invitation"`, id, "!channel")
	post[any](bob, bob.asked(approval.Invitation)+"/approve", nil)
	contains(t, <-posted, `"kind":"handoff"`, id, "!May I?")
	bob.stop()
	bob.start()
	post[any](bob, bob.asked(approval.Handoff)+"/approve", fields{"note": "Go ahead"})
	finishes(ada, bob, id, "rep@ada message: Hi", "rep@bob message: Fine")

	id = ada.invite(1)
	post[any](bob, bob.asked(approval.Invitation)+"/reject", fields{"comment": "No"})
	contains(t, ada.await(id, conversation.Declined).Reason, "bob: No")
	contains(t, fmt.Sprint(ada.inbox(), bob.inbox()), "[] []")
}

func TestPairingRequestGrantsNothingWithoutTheCode(t *testing.T) {
	ada, bob := newNode(t, "ada", accepting, nil), newNode(t, "bob", accepting, nil)
	request := fields{"address": get[api.Status](bob, "/status").QUIC}
	ada.refuses("/peers/connect", request, "takes no pairing requests")
	bob.discover()
	post[any](ada, "/peers/connect", request)
	made := post[peer.Invitation](ada, "/peers/connect", request)
	question := bob.asked(approval.Pairing)
	contains(t, fmt.Sprint(bob.inbox()), "calls itself ada", "!"+made.Code)
	bob.refuses(question+"/approve", nil, "--code")
	bob.refuses(question+"/approve", fields{"code": "0000-0000-0000-0000"}, "mistyped")
	contains(t, fmt.Sprint(get[[]any](ada, "/peers"), get[[]any](bob, "/peers")), "[] []")
	post[any](bob, question+"/approve", fields{"code": made.Code})
	contains(t, fmt.Sprint(get[[]peer.Peer](ada, "/peers"), len(bob.inbox())), " bob ", "] 0")
}
