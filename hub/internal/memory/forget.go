package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Forgotten says how much has left memory.
type Forgotten struct {
	Notes    int `json:"notes"`
	Messages int `json:"messages" doc:"With their answers. Of one that only quoted it, the other sentences stay"`
	Answers  int `json:"answers" doc:"Those that repeated it, to messages that stay"`
}

// doomed is a memory that is to go, in whole or in part. One that is not stored yet has only its id and its thread.
type doomed struct {
	Memory
	// With no loss it stays, and only its reminder goes.
	loss Loss
	// rest is what memory keeps of a message that has only quoted it.
	rest string
}

// erasure is one order to forget, over all its transactions.
type erasure struct {
	Forgotten
	who     auth.Caller
	subject string
	audited bool
}

// Forget deletes a memory, and all by which a model could still learn what it said.
func (ms *Memories) Forget(ctx context.Context, who auth.Caller, typed string) (Forgotten, error) {
	m, err := ms.Show(who, typed)
	if err = cmp.Or(who.May(auth.Admin), err); err != nil {
		return Forgotten{}, err
	}
	gone := &erasure{who: who, subject: m.Type + " " + m.ID + " of " + m.Agent}
	err = ms.forget(ctx, m, gone)
	return gone.Forgotten, err
}

func (ms *Memories) forget(ctx context.Context, m Memory, gone *erasure) error {
	t := newTrace()
	err := ms.store.View(func(s *store.Snapshot) error { t.kin(s, m); return nil })
	for pass := 0; pass < 2 && err == nil; pass++ { // The second is for a turn that has ended meanwhile. A later one finds its sources gone.
		if err = ms.traceRepeats(ctx, t); err == nil {
			err = ms.reinstate(t)
		}
		if err == nil {
			// What the person named goes last, so that they can name it again after a crash.
			all := slices.DeleteFunc(slices.Collect(maps.Values(t.doomed)), func(d doomed) bool { return d.ID == m.ID })
			err = ms.erase(append(all, doomed{Memory: m, loss: LostAll}), gone)
		}
	}
	return err
}

// reinstate lets the notes stand again that were merged into a doomed one, and are not doomed themselves.
// It comes before the erasing, so a crash between the two loses none.
func (ms *Memories) reinstate(t *trace) error {
	for _, d := range t.doomed {
		if d.loss != LostAll || d.Replaces == nil {
			continue
		}
		err := ms.store.Update(func(tx *store.Tx) error {
			orphans, heir := t.orphans(&tx.Snapshot, d.ID)
			_, waits := approval.Find(&tx.Snapshot, heir.Reminder)
			for _, id := range orphans {
				ms.change(tx, id, func(n *Memory) {
					if n.CorrectedBy = ""; !n.Due.Equal(heir.Due) {
						return
					} else if n.Reminder = heir.Reminder; waits { // The heir's leaves the inbox with it.
						n.Reminder = ""
					}
				})
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// ForgetAll deletes all of an agent's notes and messages.
func (ms *Memories) ForgetAll(ctx context.Context, who auth.Caller, agent string) (Forgotten, error) {
	shelf, err := ms.shelf(who, agent)
	if err = cmp.Or(who.May(auth.Admin), err); err != nil {
		return Forgotten{}, err
	} else if shelf == Team {
		return Forgotten{}, refusal.Invalid.Errorf("each of the team's notes is one agent's; forget them one by one")
	}
	gone := &erasure{who: who, subject: "all of " + agent}
	published, err := store.Read(ms.store, func(s *store.Snapshot) ([]Memory, error) {
		return slices.DeleteFunc(slices.Collect(under(s, listPrefix+teamShelf+"/"+Note, "", store.Ascending)), func(n Memory) bool { return shelfOf(n.Agent) != shelf }), nil
	})
	for i := 0; i < len(published) && err == nil; i++ { // Other agents may have repeated these.
		err = ms.forget(ctx, published[i], gone)
	}
	for _, ofType := range []string{Message, Note} {
		for from := ""; err == nil; {
			t := newTrace()
			err = ms.store.View(func(s *store.Snapshot) error {
				for m := range under(s, listPrefix+shelf+"/"+ofType, from, store.Ascending) {
					t.doom(m, LostAll)
					t.echoes(s, m.ID, nil) // Other agents have had its answers as a delegate.
					if from = placeOf(m.Seq + 1); len(t.doomed) >= 500 {
						break
					}
				}
				return nil
			})
			if len(t.doomed) == 0 {
				break
			}
			err = cmp.Or(err, ms.erase(slices.Collect(maps.Values(t.doomed)), gone))
		}
	}
	if err == nil {
		err = ms.erase(nil, gone) // The order is audited even if there was nothing.
	}
	return gone.Forgotten, err
}

// erase takes as many transactions as it needs. An erasure's first has its audit entry, so no crash leaves a deletion without one.
func (ms *Memories) erase(all []doomed, gone *erasure) error {
	for ; len(all) > 0 || !gone.audited; gone.audited = true {
		err := ms.store.Update(func(tx *store.Tx) error {
			if !gone.audited {
				gone.who.Audit(tx, "forget", gone.subject)
			}
			losses := map[string]map[string]Loss{}
			for count := 0; len(all) > 0 && count < 50 && tx.Fullness() < 0.5; all, count = all[1:], count+1 {
				d := all[0]
				if ms.eraseOne(tx, d, &gone.Forgotten); d.Type == Message {
					if losses[d.Source.Thread] == nil {
						losses[d.Source.Thread] = map[string]Loss{}
					}
					losses[d.Source.Thread][d.ID] = d.loss
				}
			}
			for thread, more := range losses {
				lose(tx, thread, more)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (ms *Memories) eraseOne(tx *store.Tx, d doomed, gone *Forgotten) {
	old, found := load(&tx.Snapshot, d.ID)
	var next Memory
	switch {
	case !found, d.loss == LostAnswer && old.Answer == "", d.rest != "" && d.rest == old.Text:
		return
	case d.loss == 0:
		approval.Withdraw(tx, old.Reminder)
		return
	case d.rest != "":
		next = old
		next.Text, next.Answer, next.Source.Memories = d.rest, "", nil
		gone.Messages++
	case d.loss == LostAnswer:
		next = old
		next.Answer, next.Source.Memories = "", nil
		gone.Answers++
	case old.Type == Note:
		gone.Notes++
	default:
		gone.Messages++
	}
	ms.put(tx, old, next)
}
