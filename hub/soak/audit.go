package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// quiet passes once every link is up, and nothing is under way or waits.
func (s *soak) quiet() error {
	return s.each(func(h *hub) error {
		status, err := client.Get[api.Status](s.ctx, h.Client, "/status")
		if status.Online != len(h.peers) || len(status.Problems) > 0 {
			return cmp.Or(err, fmt.Errorf("%d of its %d peers are online, and its problems are %q", status.Online, len(h.peers), status.Problems))
		}
		return cmp.Or(
			s.sharing(h),
			none(s, h, "/approvals", func(approval.Approval) bool { return true }),
			none(s, h, "/conversations", func(c conversation.Conversation) bool { return c.Pending || !conversation.Final(c.State) }),
			none(s, h, "/executions", func(x workflow.Execution) bool { return x.Ended.IsZero() }),
			none(s, h, "/runs", func(r agent.Run) bool { return r.Ended.IsZero() }))
	})
}

func none[T any](s *soak, h *hub, path string, stuck func(T) bool) error {
	all, err := client.List[T](s.ctx, h.Client, path, 0)
	if at := slices.IndexFunc(all, stuck); at >= 0 {
		return fmt.Errorf("stuck in %s: %+v", path, all[at])
	}
	return err
}

// audit reads all that the hubs hold. A version on its way, or a trigger that is behind, shows only here, so it too is repeated.
func (s *soak) audit() error {
	s.held = new(tally)
	return cmp.Or(s.each(s.auditConversations), s.each(s.auditDocuments), s.each(s.auditExecutions), s.quiet())
}
