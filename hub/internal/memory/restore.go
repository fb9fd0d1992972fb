package memory

import (
	"cmp"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Missed is a reminder that fell due between a backup and its restore.
type Missed struct {
	Agent string    `json:"agent"`
	Text  string    `json:"text"`
	Due   time.Time `json:"due"`
}

// Restore dismisses the reminders that are due in a store that has come from a backup, and gives them. Their notes stay.
func Restore(data *store.Store) (missed []Missed, err error) {
	due, err := store.Read(data, func(s *store.Snapshot) ([]schedule.Timer, error) {
		return schedule.Due(s, reminderTimer, time.Now()), nil
	})
	missed = []Missed{}
	for _, timer := range due {
		err = cmp.Or(err, data.Update(func(tx *store.Tx) error {
			new(Memories).change(tx, strings.TrimPrefix(timer.Name, reminderTimer+"/"), func(n *Memory) {
				n.Reminder = store.NewID() // As if it had been in the inbox, which also cancels its timer.
				missed = append(missed, Missed{n.Agent, n.Text, n.Due})
			})
			return nil
		}))
	}
	return missed, err
}
