package auth

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// AuditStream holds an Act for each change of who or what is trusted.
const AuditStream = "audit"

// Act is an entry of the audit trail.
type Act struct {
	Time    time.Time `json:"time"`
	By      string    `json:"by" doc:"The name of a token, or a plugin"`
	Action  string    `json:"action"`
	Subject string    `json:"subject"`
}

// Audit records what the caller did, in the transaction that does it.
func (c Caller) Audit(tx *store.Tx, action, subject string) {
	tx.AppendJSON(AuditStream, Act{Time: time.Now().UTC(), By: c.Name, Action: action, Subject: subject})
}

// Trail gives a page of the acts, newest first. It names tokens and secrets, so it is for an admin.
func (t *Tokens) Trail(who Caller, page store.Page) (acts []Act, next uint64, err error) {
	if err := who.May(Admin); err != nil {
		return nil, 0, err
	}
	return store.ReadNewest[Act](t.store, AuditStream, page)
}

// LogActs copies each act from now on to a log, which can be kept off this machine, until stop is called.
func (t *Tokens) LogActs(log *slog.Logger) (stop func(), err error) {
	news := background.NewSignal()
	head, err := t.store.Head(AuditStream)
	if err != nil {
		return nil, err
	}
	follower, err := t.store.Follow(AuditStream, head.Seq, news)
	if err != nil {
		return nil, err
	}
	return background.Start(func(ctx context.Context) {
		defer follower.Close()
		for going := true; going; {
			going = news.Wait(ctx)       // Once stopped, it looks a last time.
			update, _ := follower.Next() // The trail itself has them all the same.
			for _, entry := range update.Entries {
				if act := new(Act); json.Unmarshal(entry.Body, act) == nil {
					log.Info("audit", "by", act.By, "action", act.Action, "subject", act.Subject)
				}
			}
		}
	}), nil
}
