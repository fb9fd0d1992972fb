package capability

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

// Denied starts the line that a denial gets in its plugin's log.
const Denied = "denied: "

// auditGap is how often the audit trail, which is never pruned, hears of a plugin that is denied without end.
const auditGap = 10 * time.Minute

// deny journals a call that the grant does not cover, and says which flag would allow it.
func (s *Session) deny(capability, subject, flag string) error {
	return s.refuse(capability, subject, fmt.Sprintf("outside the %s capability of %s; a person can allow it with `hubbub plugin grant %[2]s %s`"+
		", and its author can ask for it in %s", capability, s.plugin.Name, flag, contract.ManifestFile))
}

func (s *Session) refuse(capability, subject, why string) error {
	subject = fmt.Sprintf("%.500s", subject)
	denial := contract.Caused{Message: subject + ": " + why, Cause: fs.ErrPermission}
	if s.plugin.Pace.denials.Allow() {
		if s.plugin.Log(Denied + denial.Error()); s.plugin.Pace.audits.Allow() {
			return errors.Join(denial, s.hub.auditDenial(s.plugin.Name, capability+" "+subject))
		}
	}
	s.hub.countDenial(s.plugin.Name)
	return denial
}

func (h *Hub) auditDenial(plugin, what string) error {
	return h.Store.Update(func(tx *store.Tx) error {
		auth.Caller{Name: "plugin " + plugin}.Audit(tx, "denied", what)
		return nil
	})
}

// unaudited counts the denials that came too fast for an entry each, by plugin.
type unaudited struct {
	sync.Mutex
	counts map[string]int
	due    *time.Timer
}

func (h *Hub) countDenial(plugin string) {
	h.unaudited.Lock()
	defer h.unaudited.Unlock()
	if h.unaudited.counts == nil {
		h.unaudited.counts = map[string]int{}
	}
	if h.unaudited.due == nil {
		h.unaudited.due = time.AfterFunc(auditGap, h.auditCounts)
	}
	h.unaudited.counts[plugin]++
}

// auditCounts keeps for the next time a count that the store cannot take.
func (h *Hub) auditCounts() {
	h.unaudited.Lock()
	defer h.unaudited.Unlock()
	for plugin, count := range h.unaudited.counts {
		if h.auditDenial(plugin, fmt.Sprintf("%d more calls", count)) == nil {
			delete(h.unaudited.counts, plugin)
		}
	}
	if h.unaudited.due != nil {
		h.unaudited.due.Stop()
		h.unaudited.due = nil
	}
}
