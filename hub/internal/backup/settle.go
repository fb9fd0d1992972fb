package backup

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/lounge"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/retention"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// Report is what a restore brings back, and what it does not let go on.
type Report struct {
	Summary
	// Any of these may have been revoked since the backup, and so may the admin token.
	Tokens    []auth.Token     `json:"tokens"`
	Peers     []peer.Restored  `json:"peers"`
	Grants    []plugin.Granted `json:"grants"`
	Standings []tool.Standing  `json:"standing_approvals"`

	Runs          int             `json:"cancelled_runs"`
	Executions    int             `json:"cancelled_executions"`
	Reminders     []memory.Missed `json:"missed_reminders"`
	Conversations int             `json:"open_conversations"`
	Shares        int             `json:"open_shares"`
}

// settle has each part of the hub stop what could otherwise happen twice. No hub runs on the store, so nothing else happens.
func (r *Report) settle(data *store.Store, log *slog.Logger) error {
	var errs [7]error
	r.Runs, errs[0] = agent.Restore(data, chat.EndUnremembered)
	r.Executions, errs[1] = workflow.Restore(data, schedule.New(data, schedule.Wall{}, log))
	r.Reminders, errs[2] = memory.Restore(data)
	r.Conversations, errs[3] = conversation.Restore(data)
	r.Shares, errs[4] = document.Restore(data)
	r.Standings, errs[5] = tool.NewGate(data, nil).Standings(auth.Owner)
	errs[6] = data.Update(func(tx *store.Tx) error {
		r.Tokens, r.Peers, r.Grants = auth.Restore(tx), peer.Restore(tx), plugin.Grants(&tx.Snapshot)
		lounge.Restore(tx)
		retention.Restore(tx)
		auth.Owner.Audit(tx, "restore", fmt.Sprintf("the backup of %s from %s", r.Hub, r.Taken.Format(time.RFC3339)))
		return nil
	})
	return errors.Join(errs[:]...)
}
