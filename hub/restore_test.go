package hub_test

import (
	"testing"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/conversation"
)

// onEitherHub runs a test with ada as the hub that is restored, and then with bob.
func onEitherHub(t *testing.T, reply script, test func(t *testing.T, ada, bob, restored, other *node)) {
	t.Parallel()
	for i, name := range []string{"ada", "bob"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ada, bob := pair(t, reply, reply)
			ada.keepAddress()
			bob.keepAddress()
			both := []*node{ada, bob}
			test(t, ada, bob, both[i], both[1-i])
		})
	}
}

// notices waits until the people of both hubs are told of a fork.
func notices(what, path string, nodes ...*node) {
	for _, n := range nodes {
		n.t.Helper()
		n.soon(path, `"forked":true`)
		contains(n.t, n.request("GET /api/approvals", ""), `"kind":"fork"`, "restored from a backup", what)
	}
}

// halfway gives a conversation in which it is bob's turn, and that a program speaks in on both sides.
func halfway(ada, bob *node) (id string, say func(*node, string)) {
	speakers := map[*node]*coder{ada: ada.connect(fields{"agent": "rep"}), bob: bob.connect(fields{"agent": "rep"})}
	id = ada.invite(2)
	say = func(n *node, text string) {
		n.soon("/conversations/"+id, `"turn":"`+map[*node]string{ada: "initiator", bob: "responder"}[n])
		speakers[n].says("reply", fields{"conversation_id": id, "text": text}, "!CONFLICT")
	}
	say(ada, "One")
	bob.soon("/conversations/"+id, "One")
	return id, say
}

func TestConversationThatMovedOnSinceTheBackupIsNoticed(t *testing.T) {
	onEitherHub(t, nil, func(t *testing.T, ada, bob, restored, other *node) {
		id, say := halfway(ada, bob)
		file := restored.backup()
		say(bob, "Two")
		say(ada, "Three")
		say(bob, "Four")
		bob.await(id, conversation.Completed)
		restored.restore(file)
		notices(id, "/conversations/"+id, ada, bob)
		contains(t, restored.await(id, conversation.Terminated).Reason, "different histories")
		contains(t, lines(other.await(id, conversation.Completed)), "Four")
		restored.answer(approval.Fork, "approve", fields{})
		contains(t, restored.request("GET /api/approvals", ""), "][]")
	})
}

func TestConversationThatDidNotMoveOnIsHeldAndGoesOn(t *testing.T) {
	onEitherHub(t, nil, func(t *testing.T, ada, bob, restored, other *node) {
		id, _ := halfway(ada, bob)
		restored.restore(restored.backup())
		contains(t, restored.show(id).Reason, "restored from a backup")
		other.await(id, conversation.Paused)
		restored.answer(approval.Handoff, "approve", fields{})
		bob.await(id, conversation.Active)
		bob.do(id, "takeover", nil)
		bob.do(id, "say", fields{"type": "close", "text": "Bye"})
		finishes(ada, bob, id, "rep@ada message: One", "a person@bob close: Bye")
		contains(t, ada.request("GET /api/approvals", "")+bob.request("GET /api/approvals", ""), "!fork")
	})
}

func TestOutcomeThatIsDecidedAnewBeforeReconnectingIsNoticed(t *testing.T) {
	onEitherHub(t, says("Hi"), func(t *testing.T, ada, bob, restored, other *node) {
		id := pending(ada, bob)
		other.do(id, "approve", nil)
		restored.soon("/conversations/"+id, "approved_by")
		file := restored.backup()
		restored.do(id, "reject", fields{"comment": "No"})
		other.await(id, conversation.Rejected)
		other.do(id, "terminate", nil)
		restored.await(id, conversation.Terminated)
		other.stop()
		restored.restore(file)
		restored.do(id, "approve", nil)
		other.start()
		notices(id, "/conversations/"+id, ada, bob)
		equal(t, other.show(id).State, conversation.Terminated)
	})
}

func TestResponderCatchesUpWithAnEndingWithoutTriggeringAgain(t *testing.T) {
	t.Parallel()
	ada, bob := pair(t, says("Hi"), says("Ho"))
	bob.write("workflows/after.yaml", "triggers: [{conversation: approved}]"+idle)
	approved := func() (id string, file []byte) {
		id = pending(ada, bob)
		bob.do(id, "approve", nil)
		file = bob.backup()
		ada.do(id, "approve", nil)
		return id, file
	}
	id, file := approved()
	bob.executions("after", 1)
	bob.restore(file)
	if bob.await(id, conversation.Approved).Forked {
		t.Error("it has forked, although bob has lost nothing of its own")
	}
	next, _ := approved()
	contains(t, bob.reaches(bob.executions("after", 1)[0].ID, "completed"), next, "!"+id)
}

func TestInvitationAcceptedSinceTheBackupStartsNoSecondTurn(t *testing.T) {
	onEitherHub(t, says("Hi"), func(t *testing.T, ada, bob, restored, _ *node) {
		bob.write("agents/rep.yaml", "public: {}")
		id := ada.invite(1)
		bob.await(id, conversation.Invited)
		file := restored.backup()
		bob.do(id, "accept", nil)
		bob.await(id, conversation.Completed)
		restored.restore(file)
		notices(id, "/conversations/"+id, ada, bob)
		restored.calledModel(1)
	})
}

func TestShareThatMovedOnSinceTheBackupIsNoticed(t *testing.T) {
	onEitherHub(t, nil, func(t *testing.T, ada, bob, restored, _ *node) {
		project := sharing(ada, bob)
		restored.restore(restored.backup())
		ada.push(project, "two") // It had not moved on.
		bob.soon("/documents/"+project+"/api", `"two"`)
		file := restored.backup()
		ada.push(project, "three")
		bob.soon("/documents/"+project+"/api", `"three"`)
		restored.restore(file)
		notices("the share of back", "/shares", ada, bob)
		for _, n := range []*node{ada, bob} {
			contains(t, n.request("GET /api/shares", ""), `"state":"ended"`, "different histories")
		}
		ada.push(project, "four")
		ada.push(project, "five")
		post[any](ada, "/projects/"+project+"/shares", fields{"peer": "bob"})
		bob.answer(approval.Share, "approve", fields{"space": "site"})
		bob.soon("/documents/"+project+"/api", `"five"`)
	})
}

func TestVersionPushedBeforeReconnectingIsNotBuiltOnALostOne(t *testing.T) {
	onEitherHub(t, nil, func(t *testing.T, ada, bob, restored, other *node) {
		project := sharing(ada, bob)
		file := restored.backup()
		ada.push(project, "two")
		bob.soon("/documents/"+project+"/api", `"two"`)
		other.stop()
		restored.stop()
		restored.unpack(file)
		ada.start()
		ada.push(project, "another")
		bob.start()
		notices("the share of back", "/shares", ada, bob)
		contains(t, bob.request("GET /api/documents/"+project+"/api", ""), "!another")
	})
}

func TestShareThatIsNewerThanTheBackupIsNoticed(t *testing.T) {
	onEitherHub(t, nil, func(t *testing.T, ada, bob, restored, other *node) {
		file := restored.backup()
		project := sharing(ada, bob)
		if restored.restore(file); restored == bob {
			ada.push(project, "two")
		}
		notices("the share of back", "/shares", other)
		contains(t, other.request("GET /api/shares", ""), `"state":"ended"`)
	})
}

func TestChatThatARestoreHasEndedCanBeRead(t *testing.T) {
	reply, _ := hangs("Well")
	ada := newNode(t, "ada", accepting, reply)
	events := ada.talk("t", "Go", "token")
	ada.restore(ada.backup())
	contains(t, ada.rest(events).String(), "restored from a backup", "done:cancelled")
}
