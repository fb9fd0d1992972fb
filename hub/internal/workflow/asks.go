package workflow

import (
	"cmp"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/approval"
)

// Asks reports whether a question is the execution's own, or that of one of its runs or conversations.
func (d Detail) Asks(q approval.Approval) bool {
	ref := cmp.Or(q.Conversation, q.Run())
	return q.Execution == d.ID || ref != "" && slices.ContainsFunc(d.Steps, func(s Step) bool { return slices.Contains(s.Refs, ref) })
}
