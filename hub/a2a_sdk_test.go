package hub_test

import (
	"bufio"
	"os"
	"os/exec"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// withSDK gives the command that runs a script on A2A's official JavaScript SDK.
func withSDK(t *testing.T, script string, arguments ...string) *exec.Cmd {
	err := exec.CommandContext(t.Context(), "node", "-e", `require.resolve("@a2a-js/sdk"); require.resolve("express")`).Run()
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI lacks the A2A SDK")
	} else if err != nil {
		t.Skip("needs node, with the npm packages @a2a-js/sdk and express in NODE_PATH")
	}
	command := exec.CommandContext(t.Context(), "node", append([]string{"testdata/a2a/" + script}, arguments...)...)
	command.Stderr = t.Output()
	return command
}

func TestA2ASDKStreamsFromAnAgentAndCancelsATask(t *testing.T) {
	t.Parallel()
	hanging, stopped := hangs("Well")
	ada := newNode(t, "ada", served, func(c *modeltest.Call) {
		if c.Has("Hang") {
			hanging(c)
		} else {
			c.Say("Hello")
		}
	})
	printed, err := withSDK(t, "client.cjs", ada.URL+"/a2a/rep/", ada.outsider("acme").token).Output()
	must(t, err)
	contains(t, string(printed), `text "Hello"`, `state TASK_STATE_COMPLETED
got TASK_STATE_COMPLETED ["Hello"]
text "Well"
cancelled TASK_STATE_CANCELED
state TASK_STATE_CANCELED
got TASK_STATE_CANCELED []
listed 2
`, "TaskNotFoundError")
	<-stopped
}

func TestA2ASDKsAgentIsADelegateAStepAndAChatPartner(t *testing.T) {
	t.Parallel()
	server := withSDK(t, "server.cjs", outsideKey)
	output, err := server.StdoutPipe()
	must(t, err, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	printed := bufio.NewScanner(output)
	printed.Scan()
	root := printed.Text()
	ada := newNode(t, "ada", "tools: []", afterTools(task("acme")))
	for _, path := range []string{"/rpc", "/rest", "/polled"} {
		ada.write("agents/rep.yaml", "delegates: [acme]")
		ada.declare("acme", root+path, "")
		contains(t, ada.talk("", "Go").last().Answer, "From acme, which is outside this hub", "DO IT")
		contains(t, ada.reaches(ada.execute("steps: [{id: a, agent: acme, input: 'say ${{ initial_request }}', output: a}]", "it"), workflow.Completed), `a="SAY IT"`)

		ada.declare("rep", root+path, "")
		thread := path[1:]
		equal(t, ada.talk(thread, "Book").last().Answer, "For when?")
		equal(t, ada.talk(thread, "for noon").last().Answer, "BOOKED FOR NOON")
		equal(t, ada.talk(thread, "and more").last().Answer, "AND MORE")

		ada.declare("rep", root+path, ", timeout: 3s")
		contains(t, ada.talk("", "Hang").String(), "it has sent nothing new for 3s")
		printed.Scan()
		equal(t, printed.Text(), "cancelled")
	}
}
