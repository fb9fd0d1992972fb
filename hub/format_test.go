package hub_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub"
	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/backup"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

var saveHome = flag.Bool("save-home", false, "add this build's formats to testdata/homes")

// fingerprint tells every name, mode and byte in a folder.
func fingerprint(t *testing.T, dir string) string {
	var all strings.Builder
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		content, _ := os.ReadFile(path) // A folder has none.
		fmt.Fprintf(&all, "%s %v %v %x\n", path, info.Mode(), info.ModTime(), sha256.Sum256(content))
		return err
	}))
	return all.String()
}

func TestNewerStoreIsRefusedAndItsHomeUntouched(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", accepting, nil)
	ada.stop()
	must(t, os.WriteFile(filepath.Join(ada.home, "data/FORMAT"), fmt.Appendln(nil, store.Format+1), 0o600))
	must(t, os.Remove(filepath.Join(ada.home, "files")), os.Remove(filepath.Join(ada.home, "hub.lock")), os.Chmod(ada.home, 0o750))
	before := fingerprint(t, ada.home)
	for _, brief := range []bool{false, true} {
		_, err := hub.Open(hub.Config{Home: ada.home, Brief: brief})
		contains(t, fmt.Sprint(err), "use a newer hubbub")
		equal(t, fingerprint(t, ada.home), before)
	}
}

// Once its format is released, a saved home is never made again: it stands for those that people have.
func TestSavedHomesKeepOpening(t *testing.T) {
	t.Parallel()
	for path, save := range map[string]func(*node) []byte{
		fmt.Sprintf("testdata/homes/store-%d.zip", store.Format):                           (*node).zip,
		fmt.Sprintf("testdata/homes/store-%d-file-%d.backup", store.Format, backup.Format): (*node).backup,
	} {
		if _, err := os.Stat(path); err != nil && !*saveHome {
			t.Fatalf("%v; add it with `go test ./hub -run SavedHomes -save-home`", err)
		} else if err != nil {
			must(t, os.WriteFile(path, save(furnished(t)), 0o644))
		}
	}
	saved, _ := filepath.Glob("testdata/homes/*")
	for _, path := range saved {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			n := &node{t: t, name: "ada", home: t.TempDir(), model: modeltest.Start(echoes), log: new(logged)}
			t.Cleanup(n.model.Close)
			// On a later day its timers would fire, its notes fade and its runs be past retention.
			n.clock = clockAt(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
			file, err := os.ReadFile(path)
			if must(t, err); filepath.Ext(path) == ".zip" {
				files, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
				must(t, err)
				must(t, os.CopyFS(n.home, files))
			} else {
				n.unpack(file)
			}
			n.write("hubbub.yaml", strings.Replace(n.read("hubbub.yaml"), savedModel, n.model.URL, 1))
			n.start()
			t.Cleanup(n.stop)
			n.hasItsFurniture()
		})
	}
}

// savedModel stands in a saved home for the model's address.
const savedModel = "http://model.invalid"

// furnished gives a hub with one of each thing. Its peer has removed it, so that opening it dials nobody.
func furnished(t *testing.T) *node {
	ada, bob := pair(t, says("Noodles"), says("Yes"))
	post[any](ada, "/secrets/SHOP_KEY", fields{"value": "not-a-real-key"})
	post[any](ada, "/plugins/files/grant", fields{"files": []string{"files"}})
	ada.write("files/token", post[auth.Issued](ada, "/tokens", fields{"name": "ci"}).Secret)
	ada.write("files/id", get[api.Status](ada, "/status").ID)
	ada.talk("lunch", "What shall we eat?")
	ada.note("rep", fields{"text": "The workshop is in Lisbon."})
	project := ada.project("shop", "back")
	ada.push(project, "one\n")
	ada.push(project, strings.Repeat("A version that is large enough to be packed.\n", 200))
	var noise strings.Builder // It stays large when it is packed, and so goes to the value log.
	for i := range 200 {
		fmt.Fprintf(&noise, "%x\n", sha256.Sum256([]byte{byte(i)}))
	}
	ada.push(project, noise.String())
	ada.reaches(ada.execute("steps: [{id: think, agent: rep, output: dish}]", "Pick one"), workflow.Completed)
	id := pending(ada, bob)
	ada.do(id, "approve", nil)
	bob.do(id, "approve", nil)
	bob.await(id, conversation.Approved)
	contains(t, bob.request("DELETE /api/peers/ada", ""), "status 200")
	ada.soon("/peers", `"gone":true`)
	ada.write("hubbub.yaml", strings.Replace(ada.read("hubbub.yaml"), ada.model.URL, savedModel, 1))
	return ada
}

// zip stops the hub, and gives its home's own files.
func (n *node) zip() []byte {
	n.stop()
	var file bytes.Buffer
	files := zip.NewWriter(&file)
	must(n.t, os.RemoveAll(filepath.Join(n.home, "data/BALLAST")), os.RemoveAll(filepath.Join(n.home, "cache")), files.AddFS(os.DirFS(n.home)), files.Close())
	return file.Bytes()
}

func (n *node) hasItsFurniture() {
	t := n.t
	project := get[[]document.Project](n, "/spaces/shop/projects")[0].ID
	talk := get[[]conversation.Conversation](n, "/conversations")[0].ID
	for path, want := range map[string][]string{
		"/status":                {n.read("files/id"), `"problems":[]`},
		"/agents":                {`"name":"rep"`, `"public":true`},
		"/peers":                 {`"name":"bob"`},
		"/secrets":               {"SHOP_KEY"},
		"/plugins/files":         {`"grant":{"files":["files"]`},
		"/threads/lunch/turns":   {"What shall we eat?", `"answer":"Noodles"`},
		"/runs":                  {`"origin":"a chat"`, `"state":"completed"`},
		"/conversations/" + talk: {`"state":"approved"`, `"text":"Noodles"`, `"text":"Yes"`},
		"/documents/" + project + "/api?version=1": {`"one\n"`},
		"/documents/" + project + "/api?version=2": {strings.Repeat(`A version that is large enough to be packed.\n`, 200)},
		"/documents/" + project + "/api":           {fmt.Sprintf("%x", sha256.Sum256([]byte{199}))},
	} {
		contains(t, n.request("GET /api"+path, "", "Authorization", "Bearer "+n.read("files/token")), append(want, "status 200")...)
	}
	contains(t, n.finds("rep", "workshop"), "Lisbon")
	contains(t, n.reaches(n.executions("flow", 1)[0].ID, workflow.Completed), `dish="Noodles"`)
	n.refuses("/conversations", fields{"peer": "bob", "topic": "x"}, "bob has removed this hub")

	// It goes on from there.
	n.push(project, "four")
	contains(t, n.request("GET /api/documents/"+project+"/api", ""), `"version":4`)
	_, context := n.tell("rep", "lunch", "And where is the workshop?")
	contains(t, context, "What shall we eat?", "Lisbon")
	contains(t, n.audit(), "set secret SHOP_KEY", "create token ci")
}
