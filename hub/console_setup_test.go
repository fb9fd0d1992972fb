package hub_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/peer"
)

func TestConsoleLeadsANewcomerToAModelAnAgentAndAPeer(t *testing.T) {
	b := newBrowser(t)
	n, other := newNode(t, "ada", accepting, says("OK")), newNode(t, "bob", accepting, nil)
	must(t, os.Remove(filepath.Join(n.home, "agents", "rep.yaml")))
	n.write("hubbub.yaml", "# Mine\nname: ada\nhttp: 127.0.0.1:0\nquic: 127.0.0.1:0\ndiscovery: off\nnotify: {desktop: false}")

	p := b.open(n, "/")
	p.sees("main", "Sign in to this hub", "hubbub open")
	p.look("signed-out")
	b.signIn(n) // The first tab follows.
	p.sees("h1", "Welcome")
	p.look("start")
	for _, section := range []string{"Network", "Chat", "Inbox", "Agents", "Runs"} {
		p.click("nav", section)
		p.wait(`document.title.startsWith($1) && document.querySelector(".empty")`, section)
		p.look("empty-" + strings.ToLower(section))
	}

	p.visit("/")
	p.write("[name=url]", n.model.URL)
	p.write("[name=model]", "m")
	p.write("[name=secret]", "sk-a-pasted-key")
	p.click("#step-1", "Save the model")
	p.click("#step-1", "Test")
	p.sees("#step-1", "It answered in")
	contains(t, n.read("hubbub.yaml"), "# Mine\n", "    key: MODEL_KEY_", "!sk-a")
	p.click("#step-2", "Add these")
	p.sees("#step-2", "colleague", "main")
	invitation := post[peer.Invitation](other, "/peers/invite", nil)
	p.click("#step-3", "Enter a code")
	p.write("[name=code]", invitation.Code)
	p.write("[name=address]", invitation.Addresses[0].String())
	p.click("dialog", "Pair")
	p.sees("#step-3", "You are paired with bob")
	p.look("start-done")
	p.visit("/")
	p.sees("h1", "Network")
}

func TestConsoleEditsAgentsAndKeepsWhatWasWritten(t *testing.T) {
	b := newBrowser(t)
	n := newNode(t, "ada", "# The buyer\nSystem Prompt: Buy.   # short\npublic:\n  never_send: [41.50]\n", nil)
	n.write("agents/broken.yaml", "tols: []")
	p := b.signIn(n)
	p.click("nav", "Agents")
	p.sees(".grid", "rep", "public", "broken", "not loaded")
	p.look("agents")

	p.click("#agent-rep", "Edit")
	p.write("[name='set.description']", "Pays up to 41.50")
	p.click("#editor", "Save")
	p.sees("#editor .error", "peers see this agent's name, description")
	p.write("[name='set.description']", "Buys parts")
	p.click("fieldset:has([name='set.public.tools'])", "table_query")
	p.look("agent")
	p.click("#editor", "Save")
	p.sees("#editor output", "Saved.")
	if got, want := n.read("agents/rep.yaml"), "# The buyer\nSystem Prompt: Buy.   # short\npublic:\n  never_send: [41.50]\n  tools: [table_query]\ndescription: Buys parts\n"; got != want {
		t.Errorf("the file is:\n%s", got)
	}

	p.click("#views", "Whole file")
	p.write("[name=text]", "description: Mine\n")
	n.write("agents/rep.yaml", "description: Written elsewhere\n")
	p.click("#editor", "Save")
	p.sees("#editor .error", "has changed since it was read")
	p.look("agent-text")
	p.click("nav", "Agents")
	p.click("#confirm", "Leave")
	p.click(".grid", "Mend it")
	p.sees(".callout", `unknown key "tols" (did you mean "tools"?)`)
	p.click(".heading", "Delete")
	p.click("#confirm", "Delete")
	p.sees(".grid", "Written elsewhere", "!broken")

	p.click(".heading", "New agent")
	p.write("[name=name]", "采购")
	p.write("[name='set.system_prompt']", "Be brief.\nBe kind.")
	p.click(".public", "Public")
	p.write("[name='set.public.forbidden']", "Haggle")
	p.click(".public", "Public")
	p.click("#editor", "Save")
	p.sees("h1", "采购")
	if got := n.read("agents/采购.yaml"); got != "system_prompt: |-\n  Be brief.\n  Be kind.\n" {
		t.Errorf("the file is:\n%s", got)
	}
}

func TestConsoleShowsADenialGrantsAndTriesATool(t *testing.T) {
	b, n := newBrowser(t), newNode(t, "ada", accepting, nil)
	n.write("files/parts.csv", "part,stock\nmirror,12345678901234567890\n")
	p := b.signIn(n)
	p.click("nav", "Plugins")
	p.sees("#plugin-table", "WASM sandbox", "granted nothing")
	p.look("plugins")
	p.click("#plugin-table", "table")
	p.click("#part-table_query", "Try it")
	p.write("[name=arguments]", `{"file": "parts.csv"}`)
	p.click("#part-table_query", "Call")
	p.sees("#denials", "outside the files capability")
	p.write("[name=files]", "files")
	p.click("#grant-files", "Grant")
	p.sees("#grants", "read the files in files")
	p.look("plugin")
	p.write("[name=arguments]", `{"file": "parts.csv"}`)
	p.click("#part-table_query", "Call")
	p.sees(".result", "mirror", "12345678901234567890")
	p.look("plugin-tried")
	p.click("#grants", "Revoke")
	p.sees("#grants", "do nothing outside its sandbox")
}

func TestReadOnlyConsoleLooksUntilItsTokenIsRevoked(t *testing.T) {
	b, n := newBrowser(t), newNode(t, "ada", "system_prompt: A private prompt", nil)
	admin := b.signIn(n)
	admin.click("nav", "Settings")
	admin.write("#secrets [name=name]", "SHOP_KEY")
	admin.write("#secrets [name=value]", "a-long-secret")
	admin.click("#secrets", "Set")
	admin.sees("#secrets li", "SHOP_KEY")
	admin.write("#tokens [name=name]", "dashboard")
	admin.click("#tokens", "Create")
	reader := *n
	reader.Token = await[string](admin, `document.querySelector("dialog[open] code")?.innerText`)
	admin.click("dialog", "Done")
	admin.wait(`!document.body.innerHTML.includes($1) && !document.body.innerHTML.includes("a-long-secret")`, reader.Token)
	n.model.Close()
	admin.click("#models", "Test")
	admin.sees("#models .error", `model "default"`)
	admin.look("settings")

	p := newBrowser(t).signIn(&reader)
	p.visit("/agents/rep")
	p.sees("main", "Only an admin", "!A private prompt")
	p.look("refused")
	p.visit("/settings")
	p.sees("main", "cannot change anything", "Sign out", "!Remove")
	admin.click("#tokens li:nth-child(2)", "Revoke")
	admin.click("#confirm", "Revoke")
	p.sees("main", "Sign in to this hub", "!SHOP_KEY")
	admin.click("#browser", "Sign out")
	admin.sees("main", "Sign in to this hub")
}

func TestConsoleShowsAllOfNeverSendAndKeepsItWhenAnAgentGoesPrivate(t *testing.T) {
	b, n := newBrowser(t), newNode(t, "ada", "never_send: [Falcon]\npublic:\n  never_send: [41.50]\n", nil)
	p := b.signIn(n)
	p.visit("/agents/rep")
	p.wait(`[...document.querySelectorAll("[data-lines]")].map(e => e.value).join() === "Falcon,41.50"`)
	p.write("[name='set.never_send']", "Falcon\n\n007")
	p.click(".public", "Public")
	p.look("agent-private")
	p.click("#editor", "Save")
	p.sees("#editor output", "Saved.")
	equal(t, n.read("agents/rep.yaml"), `never_send: [Falcon, "007", "41.50"]`+"\n")
}
