package hub_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// draws tells rep a message, and has it reflect that into a note which replaces some others.
func (m *mind) draws(message, text string, replaces ...string) (told string, note memory.Memory) {
	m.t.Helper()
	done, _ := m.tell("rep", "", message)
	m.reflects(says(string(store.JSON(fields{"notes": []fields{{"text": text, "replaces": replaces}}}))))
	note = post[memory.Reflected](m.node, "/agents/rep/reflect", nil).Notes[0]
	return done.Run, note
}

func TestReflectionCannotReplaceANoteThatItSawOnlyInPart(t *testing.T) {
	m := newMind(t)
	long := m.note("rep", fields{"text": strings.Repeat("For a release, check the next item. ", 60) + "Last, wake the okapi."})
	m.draws("For a release, also tag the image.", "For a release, check each item and tag the image", long)
	contains(t, m.recalls("rep", "How do I release?"), "wake the okapi", "and tag the image")
}

func TestMergeKeepsTheImportanceAndTheRelationsThatStillHold(t *testing.T) {
	m := newMind(t)
	old := m.note("rep", fields{
		"text": "Releases go out on Fridays. Bo is allergic to nuts. Cy tests releases.", "importance": 5,
		"relations": slices.Concat(relation("Wei", "signs", "releases"), relation("Bo", "allergic to", "nuts"), relation("Cy", "tests", "releases")),
	})
	_, merged := m.draws("Tag releases. And Bo can eat nuts.", "Releases are tagged, and go out on Fridays. Bo is not allergic to nuts. Cy tests releases.", old)
	contains(t, m.task(len(m.model.Requests())-1), "Wei → signs → releases")
	equal(t, m.relations("rep", ""), "Wei signs releases; Cy tests releases")

	m.tell("rep", "", `use memory_save {"text": "Releases go out on Mondays", "replaces": ["`+merged.ID+`"]}`)
	equal(t, fmt.Sprint(m.notes("rep")[2].Importance, " ", m.relations("rep", "")), "5 Wei signs releases")
}

func TestForgottenFactDoesNotLiveOnInAMergedNote(t *testing.T) {
	for fact, value := range map[string]string{"The door code is 4471": "4471", "The door opens with zebra": "zebra"} {
		m := newMind(t)
		told, first := m.draws(fact, fact)
		_, second := m.draws("The alarm is by the back door.", fact+", and the alarm is by the back door", first.ID)
		m.draws("The key is under the door mat.", second.Text+", and the key is under the mat", second.ID)
		if gone := m.forget(told); gone != (memory.Forgotten{Notes: 3, Messages: 1}) {
			t.Errorf("it took %+v", gone)
		}
		contains(t, m.finds("rep", "door")+fmt.Sprint(m.notes("rep")), "The alarm is by", "!"+value)
	}
}

func TestForgettingAWrongFactSparesItsCorrection(t *testing.T) {
	m := newMind(t)
	told, wrong := m.draws("The door code is 4471.", "The person's door code is 4471")
	_, right := m.draws("The door code is 9999.", "The person's door code is 9999", wrong.ID)
	m.draws("Sorry, the door is 1212.", "The person's door code is 1212", right.ID)
	m.forget(told)
	m.forget(right.ID)
	contains(t, fmt.Sprint(m.notes("rep")), "code is 1212", "!4471", "!9999")
}

func TestRunKeepsNoRecalledTextAndRecallsAnewAfterARestart(t *testing.T) {
	bob := newNode(t, "bob", "tools: [memory_*]\nreview: {rubrics: {default: Any.}}", func(c *modeltest.Call) {
		switch {
		case c.Has("You grade"):
			c.Say(`{"verdict": "satisfied"}`)
		case c.Has("tool_call_id"):
			c.Say("Done")
		default:
			c.Use("memory_search", `{"query": "safe"}`)
			c.Use("memory_graph", `{}`)
			c.Use("memory_publish", `{"text": "It asks first"}`)
		}
	})
	zebra := bob.note("rep", fields{"text": "The safe opens with zebra", "relations": relation("safe", "opens with", "zebra")})
	bob.note("rep", fields{"text": "The safe is behind the okapi", "relations": relation("safe", "is behind", "okapi")})
	events := bob.talk("", "Go", chat.EventApproval)
	bob.forget(zebra)
	bob.restart()
	post[any](bob, "/approvals/"+events.last().Approval+"/approve", nil)
	run := bob.request("GET /api/runs/"+bob.rest(events).last().Run, "")
	contains(t, run, zebra, `"state":"completed"`, `"tool_calls":3`, "!zebra", "!okapi")
	equal(t, fmt.Sprint(strings.Count(run, `"tool_result"`)), "3")
	bob.calledModel(3)
	for _, agentsThenGraders := range bob.model.Requests()[1:] {
		contains(t, agentsThenGraders, "is behind the okapi", "is behind → okapi", "!zebra")
	}
}

func TestUnknownMemoryIsToldWithACommandThatWorks(t *testing.T) {
	ada := newNode(t, "ada", accepting, nil)
	contains(t, ada.request("GET /api/memories/ffff", ""), "`hubbub memory list AGENT`")
}

func TestGraphThatIsCutShortDoesNotDenyAPath(t *testing.T) {
	m := newMind(t)
	var star []fields
	var all []string
	for i := range 58 {
		spoke := fmt.Sprint("spoke ", i)
		star, all = append(star, relation("hub", "has", spoke)...), append(all, spoke)
	}
	for i := range 90 { // Each is read once for each of its entities.
		m.note("rep", fields{"text": fmt.Sprint("Fact ", i), "entities": all, "relations": star[i%3*19:][:20]})
	}
	done, _ := m.tell("rep", "", `use memory_graph {"entity": "hub", "to": "rim"}`)
	contains(t, done.Answer, "cut short", "!no such relation")
}

func TestForgettingOneOfTwoMergedNotesLetsTheOtherStandAgain(t *testing.T) {
	for _, message := range []string{"Tidy up.", "I must renew the lease."} {
		m := newMind(t)
		code := m.note("rep", fields{"text": "The door code is 4471"})
		lease := m.note("rep", fields{"text": "Renew the lease", "due": "in 1h", "relations": relation("lease", "needs", "renewal")})
		m.tell("rep", "", "About the door.")
		m.tell("rep", "", "About the lease.")
		m.draws(message, "The door code is 4471. Renew the lease", code, lease)
		equal(t, fmt.Sprint(m.forget(code).Notes), "2")
		contains(t, m.finds("rep", "door code lease"), lease, "!4471")
		equal(t, m.relations("rep", ""), "lease needs renewal")
		m.passes(time.Hour)
		contains(t, fmt.Sprint(m.inbox()), "Renew the lease", "!4471")
	}
}

func TestMergeKeepsLikeRelationsOfTwoNotesOnceEach(t *testing.T) {
	m := newMind(t)
	both := relation("pads", "fit", "brakes")
	acme := m.note("rep", fields{"text": "Acme supplies pads.", "relations": slices.Concat(both, relation("Acme", "supplies", "pads"))})
	bolt := m.note("rep", fields{"text": "Bolt supplies pads.", "relations": slices.Concat(both, relation("Bolt", "supplies", "pads"))})
	_, merged := m.draws("Tidy up who supplies pads.", "Acme supplies pads. Bolt supplies pads.", acme, bolt)
	contains(t, fmt.Sprint(len(merged.Relations), merged.Relations), "3 [", "pads → fit → brakes", "Acme → supplies → pads", "Bolt → supplies → pads")
}

func TestAgentIsToldOfANoteThatItHadNoRoomToReplace(t *testing.T) {
	m := newMind(t)
	var full []fields
	for i := range memory.MaxListed {
		full = append(full, relation("depot", "stocks", fmt.Sprint("part ", i))...)
	}
	old := m.note("rep", fields{"text": "The stock list", "relations": full})
	done, _ := m.tell("rep", "", "use memory_save "+string(store.JSON(fields{"text": "A new list", "relations": relation("Wei", "runs", "sales"), "replaces": []string{old}})))
	contains(t, done.Answer, "no room", "does not replace")
	done, _ = m.tell("rep", "", "use memory_save "+string(store.JSON(fields{"text": "A newer list", "replaces": []string{old, old}})))
	contains(t, done.Answer, "Kept as", "!does not replace")
}
