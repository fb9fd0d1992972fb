package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// duties counts executions by their workflow, and by what their clerk has answered, which names their cause.
type duties map[[2]string]int

func (d duties) add(workflow, cause string) { d[[2]string{workflow, receipt(cause)}]++ }

// triggered gives what a hub's conversations and documents must have started.
func (s *soak) triggered(h *hub) (duties, error) {
	due := duties{}
	talks, err := client.List[conversation.Conversation](s.ctx, h.Client, "/conversations", 0)
	for _, c := range talks {
		if c.State == conversation.Approved && c.Signed {
			due.add("approved", c.Topic)
		}
	}
	projects, projectsErr := client.Get[[]document.Project](s.ctx, h.Client, client.Path("spaces", space, "projects"))
	for _, p := range projects {
		history, historyErr := s.history(h, p.ID, "api")
		for _, v := range history {
			due.add("changed", fmt.Sprintf("%s/api has changed to version %d.", p.Name, v.Number))
		}
		err = cmp.Or(err, historyErr)
	}
	return due, cmp.Or(err, projectsErr)
}

func (s *soak) auditExecutions(h *hub) error {
	due, dueErr := s.triggered(h)
	all, err := client.List[workflow.Execution](s.ctx, h.Client, "/executions", 0)
	if err = cmp.Or(dueErr, err); err != nil {
		return err
	}
	lost, done := maps.Clone(h.ledger.executions), duties{}
	for _, x := range all {
		detail, err := client.Get[workflow.Detail](s.ctx, h.Client, client.Path("executions", x.ID))
		var answer string
		if err != nil || detail.State != workflow.Completed || json.Unmarshal(detail.Whiteboard["receipt"], &answer) != nil {
			return cmp.Or(err, fmt.Errorf("execution %s of %s is %s (%s), with the receipt %s", x.ID, x.Workflow, detail.State, detail.Error, detail.Whiteboard["receipt"]))
		}
		delete(lost, x.ID)
		key := [2]string{x.Workflow, answer}
		switch done[key]++; x.Workflow {
		case "hook":
			due.add("echo", answer)
			fallthrough
		case "errand": // Its request may have gone unanswered, so it is due only in that it is there.
			due[key] = 1
		}
	}
	for id := range lost {
		return fmt.Errorf("it acknowledged execution %s, which is lost", id)
	}
	for _, keys := range []duties{due, done} {
		for key := range keys {
			if done[key] != due[key] {
				return fmt.Errorf("%s has run %d times for %q, and not %d", key[0], done[key], key[1], due[key])
			}
		}
	}
	s.held.add(executions, len(all))
	return nil
}
