package hub_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

// markup would run, or fetch from the hub, if a page took it for HTML.
const markup = `"><img src=x onerror=window.broken=1></textarea></title>{id}`

func (n *node) noted(text string, more fields) memory.Memory {
	n.t.Helper()
	more["text"] = text
	return post[memory.Memory](n, "/agents/rep/memories", more)
}

func (p *tab) choose(selector, value string) {
	p.t.Helper()
	p.wait(`(e => e && (e.value = $2, e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector($1))`, selector, value)
}

func (p *tab) isUnharmed() {
	p.t.Helper()
	if eval[bool](p, `!!(window.broken || document.querySelector("#page img"))`) {
		p.t.Error("text has become HTML")
	}
}

func TestConsoleAddsCorrectsAndForgetsANote(t *testing.T) {
	b, n := newBrowser(t), newNode(t, "ada", accepting, nil)
	p := b.signIn(n)
	p.click("nav", "Memory")
	p.click("#shelf-rep", "rep")
	p.sees("#memories", "No notes yet")
	p.look("memory-empty")
	p.click(".heading", "Add a note")
	p.write("#add [name=text]", "Acme sells mirrors "+markup)
	p.choose("#add [name=importance]", "5")
	p.write("#add [name=due]", "someday")
	for column, value := range map[string]string{"subject": "Acme", "predicate": "sells", "object": markup} {
		p.write("#add [data-column="+column+"]", value)
	}
	p.click("#add", "Publish")
	p.click("#add", "Add")
	p.sees("#add .error", "is not a time")
	p.look("memory-add")
	p.write("#add [name=due]", "in 2h")
	p.click("#add", "Add")
	p.sees(".memory", "Acme sells mirrors "+markup, "Importance 5", "published", "Due", "→ sells →")
	p.isUnharmed()

	old := n.noted("Acme is in Leeds", fields{})
	moved := n.noted("Acme has moved to York", fields{"replaces": []string{old.ID}})
	p.sees("#memory-"+old.ID, "superseded", "What corrects it")
	p.look("memory-notes")
	p.write("[name=q]", "York")
	p.click("#search", "Search")
	p.sees("#memories", "moved to York", "!mirrors")
	p.look("memory-search")
	n.noted("York is cold", fields{}) // A page that searched again at each change would find it.
	p.click("#memory-"+moved.ID, "Forget")
	p.sees("#confirm", "moved to York", "transcript stays")
	p.click("#confirm", "Forget")
	p.sees("#memories", "Nothing was found")

	p.visit("/memories/" + old.ID)
	p.sees("#memory", "superseded", "What corrected it has been forgotten")
	p.click("#remedy", "Restore")
	p.sees("#memory", "Leeds", "!superseded")

	p.visit("/memory/@team")
	p.sees("#memories", "mirrors", "!Leeds")
	p.look("memory-team")
	p.click(".memory", "Correct")
	p.write("#correction [name=text]", "Acme sells glass")
	p.write("#correction .relation [data-column=object]", "glass")
	p.write("#correction [name=due]", "2020-01-01")
	p.click("#correction", "Save")
	p.sees("#memory", "Acme sells glass", "sells → glass", "Fell due", "Importance 5", "!img")
	p.click("nav", "Inbox")
	p.sees(".question", "rep reminds you", "Acme sells glass", "Open the note")
	p.look("inbox-reminder")
	p.click(".question", "Dismiss")
	p.sees("main", "Nothing waits")

	p.click("nav", "Memory")
	p.sees("#shelf-rep", "York is cold")
	p.look("memory-shelves")
	p.click("#shelf-rep", "rep")
	p.click(".heading", "Forget all")
	p.click("#confirm", "Forget all")
	p.sees("#memories", "No notes yet")
}

func TestConsoleTrustsANoteOnlyWhenThePersonSaysSo(t *testing.T) {
	b := newBrowser(t)
	n := newNode(t, "ada", "tools: [conversation_list, memory_save]", func(c *modeltest.Call) {
		switch c.N {
		case 1:
			c.Use("conversation_list", "{}")
		case 2:
			c.Use("memory_save", `{"text": "A mirror costs 42\r\nin bulk"}`)
		default:
			c.Say("Noted")
		}
	})
	n.tell("rep", "prices", "Work out the price")
	p := b.signIn(n)
	p.visit("/memory/rep")
	p.sees(".memory", "untrusted: from a peer", "Saved by rep", "Thread", "Run")
	p.click(".memory", "Correct")
	p.choose("#correction [name=kind]", "episodic")
	p.click("#correction", "Save")
	p.sees("#memory", "episodic", "untrusted")
	p.look("memory-untrusted")
	p.click("#remedy", "Vouch for it")
	p.sees("#memory", "confirmed by", "!untrusted")
}

func TestConsoleShowsWhatAChatRecallsFoldsAndForgets(t *testing.T) {
	b := newBrowser(t)
	n := newNode(t, "ada", "memory: true", func(c *modeltest.Call) {
		if c.Has("long-term memory") {
			c.Say(`{"notes": [{"text": "The depot opens at six", "sources": [1]}]}`)
		} else {
			c.Say("Very well " + markup)
		}
	})
	n.tell("rep", "first", "The depot opens at six")
	for i := range 11 {
		n.tell("rep", "long", fmt.Sprint("Step ", i))
	}
	p := b.signIn(n)
	p.visit("/chat/long")
	p.write("[name=message]", "When does the depot open?")
	p.click("#dock", "Send")
	p.sees("#items", "summary now covers", "rep recalled 1 memory", "Very well")
	p.click("#heading", "Summary of the first")
	p.sees("#summary", "first 5 turns", "Very well")
	p.look("chat-memory")
	p.click(".turn:last-child", "Steps")
	p.sees("#tree", "Summary of", "Recall of 1 memory")
	p.click("#tree", "Recall of")
	p.look("run-memory")
	p.click("#tree p", "1 memory")
	p.sees("#memories", "The depot opens at six", markup)

	p.visit("/memory/rep/messages")
	p.sees("#reflection", "has not reflected", "Next")
	p.look("memory-messages")
	p.click("#reflection", "Reflect now")
	p.sees("#reflection", "Last reflection", "New messages read: 13")
	p.click("#views", "Notes")
	p.sees(".memory", "From a reflection", "1 source message")
	id := eval[string](p, `document.querySelector(".memory").id.replace("memory-", "")`)
	p.visit("/chat/first")
	contains(t, n.request("DELETE /api/memories/"+id, ""), "status 200")
	p.sees(".turn", "The depot opens at six", "No model is given this turn")
	p.look("chat-forgotten")
	p.isUnharmed()
}

func TestConsoleDrawsTheGraphWithNoLabelOverAnother(t *testing.T) {
	b, n := newBrowser(t), newNode(t, "ada", accepting, nil)
	relate := func(triples ...string) {
		var relations []memory.Relation
		for _, triple := range triples {
			parts := strings.Split(triple, "|")
			relations = append(relations, memory.Relation{Subject: parts[0], Predicate: parts[1], Object: parts[2]})
		}
		n.noted("It is said that "+strings.ReplaceAll(triples[0], "|", " "), fields{"relations": relations})
	}
	const firm = "深圳市光明汽车零部件制造股份有限公司华南分公司"
	relate("Acme|supplies|mirrors", "Ada|buys from|Acme", "Ada|needs|mirrors", firm+"|是主要的供应商之一|Acme", "mirrors|are marked|"+markup)
	p := b.signIn(n)
	legible := func(edges int) {
		t.Helper()
		p.wait(`document.querySelectorAll("#forest .edge").length === $1 && document.querySelectorAll("#edges tbody tr").length === $1`, edges)
		if clash := eval[string](p, `(() => {
			const labels = [...document.querySelectorAll("#forest :is(rect, .edge text)")].map(e => [e.parentNode.textContent, e.getBoundingClientRect()]);
			return labels.find(([, a], i) => labels.slice(0, i).some(([, b]) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom))?.[0] ?? "";
		})()`); clash != "" {
			t.Errorf("%s lies over another label", clash)
		}
	}
	p.visit("/memory/rep/graph")
	legible(5)
	p.isUnharmed()
	p.look("graph-5")
	eval[bool](p, `(window.stayed = true, [...document.querySelectorAll("#forest a")].find(a => a.firstElementChild.textContent === "Ada").dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true})))`)
	p.sees("#walked", "Around Ada")
	p.wait("window.stayed")
	legible(2)
	p.click("#walked", "2 steps")
	legible(5)
	p.write("[name=entity]", firm)
	p.write("[name=to]", markup)
	p.click("#walk", "Find")
	legible(3)
	p.look("graph-path")

	for i := range 25 {
		part := fmt.Sprint("Heated wing mirror assembly with indicator, type ", i)
		relate(fmt.Sprint("Supplier ", i%7, "|has been making since last year|", part), fmt.Sprint(part, "|fits|WWW Model ", i%9),
			fmt.Sprint(firm, i%3, "|供应|", part), fmt.Sprint("Buyer ", i, "|knows|Buyer ", i+1))
	}
	p.click("#views", "Graph")
	legible(100)
	p.look("graph-100")
}

func TestConsolePagesThroughEveryNote(t *testing.T) {
	n := newNode(t, "ada", accepting, nil)
	first, second := n.noted("The first", fields{}), n.noted("The second", fields{})
	for i := range 49 {
		n.noted(fmt.Sprint("Note ", i), fields{})
	}
	older := fmt.Sprint("/memory/rep?cursor=", first.Seq)
	contains(t, n.request("GET /memory/rep", ""), second.Text, "!"+first.Text, older)
	contains(t, n.request("GET "+older, ""), first.Text, "!"+second.Text)
}

func TestConsoleCopiesATemplateAndTurnsItsMemoryOff(t *testing.T) {
	b, n := newBrowser(t), newNode(t, "ada", accepting, nil)
	p := b.signIn(n)
	p.visit("/agents?new")
	p.wait(`editor["set.memory"].checked`)
	p.click(".heading", "Copy")
	p.write("#copy [name=name]", "采购")
	p.choose("#copy [name=from]", "analyst")
	p.look("agent-copy")
	p.click("#copy", "Make it")
	p.sees("h1", "采购")
	p.click("#editor", "Memory")
	p.look("agent-memory")
	p.click("#editor", "Save")
	p.sees("#editor output", "Saved.")
	contains(t, n.read("agents/采购.yaml"), "run_code", "memory: false")
	p.click(".heading", "Its memory")
	p.sees("main", "Memory of 采购", "Its memory is off", "!Add a note")
}

func TestConsoleJoinsTheLounge(t *testing.T) {
	b, model := newBrowser(t), make(puppet)
	n := newNode(t, "ada", accepting, model.reply)
	n.write("agents/main.yaml", "description: The host")
	p := b.signIn(n)
	p.click("nav", "Lounge")
	p.sees("main", "Nobody has spoken yet", "Automatic replies are off")
	p.look("lounge-empty")
	p.write("#composer textarea", "@rep what is new? "+markup)
	p.click("#dock", "Send")
	p.sees("#speaking", "rep is speaking")
	model <- says("Mirrors are **cheaper** " + markup)
	model <- nil
	p.sees(".message.theirs", "Mirrors are cheaper", "<img")
	p.click("#heading", "Turn on replies")
	p.sees("#speaking", "An agent will answer")
	p.click("#heading", "Start a session")
	p.write("[name=topic]", "Next year’s suppliers")
	p.choose("[name=with]", "rep")
	p.look("lounge-session")
	p.click("#session", "Begin")
	model <- says("Let us begin with the ones that were late.")
	model <- nil
	p.sees(".lounge", "a session of main and rep", "Next year’s suppliers", "were late", "rep is speaking", "Then main, rep", "200 of")
	p.look("lounge")
	p.click("#speaking", "Stop")
	p.sees("#speaking", "rest until you speak")
	p.click("#heading", "Turn off replies")
	p.sees("#heading", "automatic replies off", "tokens today")
	p.isUnharmed()
}

// BenchmarkConsoleMemory times whole pages of an agent with 100,000 notes, each with a relation.
func BenchmarkConsoleMemory(b *testing.B) {
	n := newNode(b, "ada", accepting, nil)
	var writing sync.WaitGroup
	for writer := range 50 {
		writing.Go(func() {
			for i := range 2000 {
				r := memory.Relation{Subject: fmt.Sprint("Supplier ", writer), Predicate: "makes", Object: fmt.Sprint("part ", i)}
				n.noted(fmt.Sprint(r.Subject, " makes ", r.Object), fields{"relations": []memory.Relation{r}})
			}
		})
	}
	writing.Wait()
	for _, c := range [][3]string{
		{"notes", "/memory/rep", "makes part"},
		{"oldest notes", "/memory/rep?cursor=50", "makes part"},
		{"search", "/memory/rep/search?q=part+1234", "makes part 1234"},
		{"graph", "/memory/rep/graph", `class="edge"`},
		{"longest walk", "/memory/rep/graph?entity=Supplier+1&to=nowhere", "No path was found"},
	} {
		b.Run(c[0], func(b *testing.B) {
			contains(b, n.request("GET "+c[1], ""), c[2])
			for b.Loop() {
				n.request("GET "+c[1], "")
			}
		})
	}
}
