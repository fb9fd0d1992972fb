package hub_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/backup"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow"
	"github.com/hubbub/hubbub/protocol/contract"
)

func (n *node) backup() []byte {
	n.t.Helper()
	var file bytes.Buffer
	_, err := n.Backup(n.t.Context(), &file)
	must(n.t, err)
	return file.Bytes()
}

// restore stops the hub, and starts it again on a new home made of a backup.
func (n *node) restore(file []byte) backup.Report {
	n.t.Helper()
	n.stop()
	report := n.unpack(file)
	n.start()
	return report
}

func (n *node) unpack(file []byte) backup.Report {
	n.t.Helper()
	n.home = filepath.Join(filepath.Dir(n.home), "restored-"+filepath.Base(n.home))
	report, err := backup.Restore(config.Home(n.home), bytes.NewReader(file), func(backup.Report) error { return nil })
	must(n.t, err)
	return report
}

// stored stops the hub, and reads its store.
func stored[T any](n *node, read func(*store.Snapshot) T) T {
	n.stop()
	data, err := store.Open(filepath.Join(n.home, "data"), slog.New(slog.DiscardHandler))
	must(n.t, err)
	found, err := store.Read(data, func(s *store.Snapshot) (T, error) { return read(s), nil })
	must(n.t, err, data.Close())
	return found
}

func (n *node) audit() string {
	return fmt.Sprint(stored(n, func(s *store.Snapshot) []auth.Act { return store.Decode[auth.Act](s, auth.AuditStream) }))
}

// keepAddress has the hub come back where its peers know it.
func (n *node) keepAddress() {
	n.write("hubbub.yaml", strings.Replace(n.read("hubbub.yaml"), "quic: 127.0.0.1:0", "quic: "+get[api.Status](n, "/status").QUIC, 1))
}

func (n *node) project(space, name string) string {
	post[any](n, "/spaces", fields{"name": space})
	return post[document.Project](n, "/spaces/"+space+"/projects", fields{"name": name, "type": "development"}).ID
}

func (n *node) push(project, text string) {
	post[any](n, "/documents", fields{"project_id": project, "doc_id": project + "/api", "content": text})
}

// sharing gives a project of ada's that has reached bob.
func sharing(ada, bob *node) (project string) {
	project = ada.project("shop", "back")
	ada.push(project, "one")
	post[any](ada, "/projects/"+project+"/shares", fields{"peer": "bob"})
	bob.answer(approval.Share, "approve", fields{"space": "site"})
	bob.soon("/documents/"+project+"/api", `"one"`)
	return project
}

// gate is a reader of a backup that stops at its first bytes, until it is opened.
type gate struct {
	bytes.Buffer
	reached, open chan struct{}
}

func (g *gate) Write(p []byte) (int, error) {
	if g.Len() == 0 {
		close(g.reached)
		<-g.open
	}
	return g.Buffer.Write(p)
}

// stall begins a backup that is larger than the network's buffers, and reads no more of it until finish.
func (n *node) stall(by client.Client) (finish func() ([]byte, error)) {
	noise := make([]byte, 16<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	n.write("files/noise", string(noise))
	file, done := &gate{reached: make(chan struct{}), open: make(chan struct{})}, make(chan error, 1)
	go func() { _, err := by.Backup(n.t.Context(), file); done <- err }()
	select {
	case <-file.reached:
	case err := <-done:
		n.t.Fatal(err)
	}
	return func() ([]byte, error) {
		close(file.open)
		err := <-done
		return file.Bytes(), err
	}
}

func TestBackupUnderLoadRestoresWholeAndItsPeersReconnect(t *testing.T) {
	t.Parallel()
	ada, bob := pair(t, says("Hi"), says("Ho"))
	shared, busy := sharing(ada, bob), ada.project("mill", "busy")
	version := func(number int) string { return strings.Repeat(fmt.Sprintln("version", number), 1000) }
	var load sync.WaitGroup
	var pushed atomic.Int32
	loaded, unload := context.WithCancel(t.Context())
	defer load.Wait()
	defer unload()
	for _, work := range []func(){
		func() { ada.push(busy, version(int(pushed.Load())+1)); pushed.Add(1) },
		func() { ada.talk("", "Hello") },
		func() { ada.await(ada.invite(1), conversation.Completed) },
	} {
		work()
		load.Go(func() {
			for loaded.Err() == nil {
				work()
			}
		})
	}
	ada.soon("/documents/"+busy+"/api?version=10", "status 200")
	before, identity := int(pushed.Load()), get[api.Status](ada, "/status").ID
	finish := ada.stall(ada.Client)
	begun := int(pushed.Load()) + 1
	ada.soon(fmt.Sprintf("/documents/%s/api?version=%d", busy, begun+10), "status 200") // The reader holds no writer up.
	post[any](ada, "/plugins/files/grant", fields{"files": []string{"files"}})
	file, err := finish()
	must(t, err)
	unload()
	load.Wait()
	noise := ada.read("files/noise")

	report := ada.restore(file)
	equal(t, fmt.Sprint(get[api.Status](ada, "/status").ID, ada.read("files/noise") == noise, report.Grants), fmt.Sprint(identity, true, []any{}))
	latest := get[document.Content](ada, "/documents/"+busy+"/api").Number
	if latest < before || latest > begun {
		t.Errorf("it has version %d, and the backup began between %d and %d", latest, before, begun)
	}
	for number := 1; number <= latest; number++ {
		equal(t, get[document.Content](ada, fmt.Sprintf("/documents/%s/api?version=%d", busy, number)).Text, version(number))
	}
	for _, thread := range get[[]chat.Thread](ada, "/threads?limit=1000") {
		turns := get[[]chat.Turn](ada, "/threads/"+thread.ID+"/turns")
		equal(t, fmt.Sprint(thread.Running, len(turns), turns[0].State), fmt.Sprint("", 1, get[agent.Run](ada, "/runs/"+thread.Last).State))
	}
	for _, c := range get[[]conversation.Conversation](ada, "/conversations?limit=1000") {
		if !conversation.Final(c.State) {
			ada.soon("/conversations/"+c.ID, `"forked":true`)
		} else if got := ada.show(c.ID); !got.Forked {
			equal(t, lines(got), lines(bob.await(c.ID, conversation.Completed)))
		}
	}
	finishes(ada, bob, ada.invite(1), "rep@ada message: Hi", "rep@bob message: Ho")
	ada.push(shared, "two")
	bob.soon("/documents/"+shared+"/api", `"two"`)
	contains(t, ada.audit(), "admin back up", "admin restore the backup of ada from")
}

func TestPluginThatIsUpgradedDuringABackupIsRestoredAsItsGrantKnewIt(t *testing.T) {
	t.Parallel()
	ada, artifact := newNode(t, "ada", accepting, nil), filepath.Join(t.TempDir(), "probe")
	build := exec.Command("go", "build", "-o", artifact, "../conformance/probe")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	must(t, build.Run())
	code, err := os.ReadFile(artifact)
	must(t, err)
	install := func(version string) (digest string) {
		manifest := []byte("{name: probe, contract: 1, runtime: process, version: " + version + "}")
		digest = contract.Digest(manifest, code)
		_, err := ada.Install(t.Context(), plugin.Upload{Manifest: manifest, Artifact: code, Consent: digest, Unconfined: true})
		must(t, err)
		return digest
	}
	first := install("1.0.0")
	finish := ada.stall(ada.Client)
	install("2.0.0")
	file, err := finish()
	must(t, err)
	equal(t, ada.restore(file).Grants[0].Digest, first)
	contains(t, ada.request("GET /api/plugins/probe", ""), "1.0.0", "!problem")
}

func TestBackupEndsWithItsTokenAndIsOnlyForAnAdmin(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", accepting, nil)
	as := func(scope string) client.Client {
		return client.Client{URL: ada.URL, Token: post[auth.Issued](ada, "/tokens", fields{"name": "my-" + scope, "scope": scope}).Secret}
	}
	_, err := as("read").Backup(t.Context(), io.Discard)
	contains(t, fmt.Sprint(err), "scope does not allow")
	finish := ada.stall(as("admin"))
	contains(t, ada.request("DELETE /api/tokens/my-admin", ""), "status 200")
	file, err := finish()
	contains(t, fmt.Sprint(err), "broke the backup off")
	_, err = backup.Verify(bytes.NewReader(file))
	contains(t, fmt.Sprint(err), "cut short")
}

func TestRestoreLetsNothingHappenTwice(t *testing.T) {
	t.Parallel()
	ada, written := writer(t, "{tools: [file_write], public: {}}", afterTools(func(c *modeltest.Call) {
		if c.Has("Hello") {
			c.Say("Hi")
		} else {
			c.Use("file_write", writing)
		}
	}))
	ada.talk("one", "Go", chat.EventApproval)
	working := ada.execute("steps: [{id: work, agent: rep, timeout: 1h}]", "Go")
	asking := ada.execute("steps: [{id: ask, approval: Well?}]", "")
	for len(ada.inbox()) < 3 {
		ada.soon("/approvals", "file_write")
	}
	// A trigger whose file has a fault keeps its place, and so is behind when the backup is taken.
	const watch = "triggers: [{document: {type: api}}]" + idle
	ada.write("workflows/watch.yaml", watch)
	ada.write("workflows/tick.yaml", "triggers: [{cron: '@every 1000h'}]"+idle)
	ada.restart()
	tick := func() time.Time { return get[[]workflow.Workflow](ada, "/workflows")[1].Triggers[0].Next }
	armed := tick()
	ada.write("workflows/watch.yaml", watch+"\nstesp: []")
	ada.clock = clockAt(time.Now().Add(-time.Hour))
	ada.restart()
	project := ada.project("shop", "back")
	ada.push(project, "one")
	ada.note("rep", fields{"text": "Water the plants", "due": time.Now().Add(-time.Minute).Format(time.RFC3339)})
	later := ada.note("rep", fields{"text": "Pay the rent", "due": time.Now().Add(time.Hour).Format(time.RFC3339)})
	token := post[auth.Issued](ada, "/tokens", fields{"name": "ci"}).Secret
	_, code, _ := strings.Cut(post[api.Link](ada, "/sign-in-links", nil).URL, "=")
	session, err := client.Post[auth.Issued](t.Context(), client.Client{URL: ada.URL, Token: code}, "/sign-in", nil)
	must(t, err)
	invitation, calls := post[peer.Invitation](ada, "/peers/invite", nil), len(ada.model.Requests())

	file := ada.backup()
	ada.stop()
	report := ada.unpack(file)
	must(t, os.WriteFile(filepath.Join(ada.home, "workflows/watch.yaml"), []byte(watch), 0o600))
	if crons := stored(ada, func(s *store.Snapshot) []schedule.Timer { return schedule.Due(s, "workflow-cron", armed) }); armed.IsZero() || len(crons) > 0 {
		t.Errorf("the cron that was set for %v is still in %v", armed, crons)
	}
	ada.clock.(*simulated).advance(3 * time.Hour)
	ada.start()
	equal(t, fmt.Sprintln(report.Runs, report.Executions, len(report.Tokens), report.Tokens[0].Name, report.Reminders[0].Text, report.Grants),
		"2 2 1 ci Water the plants [{files  [read and change the files in files]}]\n")
	ada.soon("/memories/"+later, `"reminder"`)
	if inbox := ada.inbox(); len(inbox) != 1 || inbox[0].Subject != later || tick().Before(armed) || written() {
		t.Errorf("the inbox has %+v, and the cron is next at %v", inbox, tick())
	}
	contains(t, ada.reaches(working, workflow.Cancelled)+ada.reaches(asking, workflow.Cancelled), "work is cancelled", "ask is cancelled")
	contains(t, ada.request("GET /api/runs", ""), "restored from a backup", `!"running"`, `!"waiting"`)
	ada.push(project, "two")
	ada.requested("watch", "back/api has changed to version 2.")
	ada.calledModel(calls)
	ada.talk("one", "Hello")
	contains(t, ada.model.Requests()[calls], "I gave no answer: the hub was restored")

	contains(t, ada.request("GET /api/status", "", "Authorization", "Bearer "+token), "status 200")
	contains(t, ada.request("GET /api/status", "", "Authorization", "Bearer "+session.Secret), "status 401")
	newNode(t, "eve", accepting, nil).refuses("/peers/join", peer.Join{Code: invitation.Code, Address: get[api.Status](ada, "/status").QUIC}, "code")
}
