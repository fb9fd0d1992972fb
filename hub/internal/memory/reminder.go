package memory

import (
	"context"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// reminderTimer is followed by a note's id.
const reminderTimer = "reminder"

// timeReminder makes a note's timer, and its question in the inbox, follow a change.
func (ms *Memories) timeReminder(tx *store.Tx, old Memory, next *Memory) {
	if !old.Due.IsZero() {
		_, waits := approval.Find(&tx.Snapshot, old.Reminder)
		if !old.Due.Equal(next.Due) || waits && old.Text != next.Text {
			approval.Withdraw(tx, old.Reminder)
			next.Reminder = ""
		}
		schedule.Cancel(tx, reminderTimer+"/"+old.ID)
	}
	if !next.Due.IsZero() && next.Reminder == "" && !next.superseded() {
		ms.timers.Set(tx, reminderTimer+"/"+next.ID, next.Due)
	}
}

func (ms *Memories) remind(_ context.Context, timer schedule.Timer) error {
	return ms.store.Update(func(tx *store.Tx) error {
		if schedule.Take(tx, timer) {
			ms.change(tx, strings.TrimPrefix(timer.Name, reminderTimer+"/"), func(n *Memory) {
				title := n.Agent + " reminds you"
				if !agent.Trusted(n.Origin) {
					title += ", from a note that it took from a " + n.Origin
				}
				n.Reminder = approval.Ask(tx, approval.Approval{Kind: approval.Reminder, Title: title, Detail: n.Text, Agent: n.Agent, Subject: n.ID})
			})
		}
		return nil
	})
}
