package memory

import (
	"context"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/memory/prose"
	"github.com/hubbub/hubbub/hub/internal/search"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/words"
)

// A memory is left out only where a note has superseded it, or where its person has called a later one
// a correction of it. Otherwise both are given, with their dates, and the model decides.

// sameSubject is the least score, for the words of one memory, of another that may correct it.
const sameSubject = 0.25

// addCorrections adds what is known to correct a message, the last first, and reports whether the message still has something to say.
func (f *finding) addCorrections(s *store.Snapshot, m Memory, l lead) (stands bool) {
	get := func(id string) (Memory, bool) { return f.get(s, id) }
	if fix, visible := get(m.CorrectedBy); visible {
		if fix = latest(fix, get); !fix.superseded() {
			f.add(len(f.found), fix, lead{score: l.score})
			if stands = prose.Stands(words.Shorten(m.Text, MaxText), m.Struck, f.text); !stands {
				f.strike(m, fix)
			}
			return stands
		}
	}
	for at, tries := len(f.found), 0; tries < 3; tries++ {
		var visible bool
		if m, visible = f.after(s, m); !visible || m.CorrectedBy != "" || !prose.Retracts(m.Text) {
			break
		}
		f.add(at, m, lead{score: l.score})
	}
	return true
}

func (f *finding) after(s *store.Snapshot, m Memory) (next Memory, visible bool) {
	if !s.Get(nextPrefix+m.ID, &next.ID) {
		return next, false
	}
	return f.get(s, next.ID)
}

// seekCorrections adds what may correct the best memories in words that the text itself does not have:
// a terse message straight after one, and later memories on the same subject.
func (ms *Memories) seekCorrections(ctx context.Context, f *finding) error {
	for rank, old := range slices.Clone(f.found[:min(len(f.found), 2)]) {
		among := f.tags(revising)
		if rank == 0 {
			among = f.tags(revising, said, noted)
		}
		hits, err := ms.words.Like(ctx, search.Likeness{Terms: termsToSeek(old.Text), Among: among, Limit: 4})
		if err != nil {
			return err
		}
		err = ms.store.View(func(s *store.Snapshot) error {
			if next, visible := f.after(s, old.Memory); visible && next.CorrectedBy == "" && prose.Terse(next.Text) {
				f.add(f.placeOf(old.ID)+1, next, lead{score: old.Score})
			}
			for _, hit := range hits {
				fix, visible := f.get(s, hit.ID)
				if !visible || hit.Score < sameSubject || fix.CorrectedBy != "" || !fix.outdates(old.Memory) || !f.deliberate && fix.fadedAt(f.now) {
					continue
				}
				f.add(f.placeOf(old.ID)+1, fix, lead{score: old.Score})
				break
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *finding) placeOf(id string) int {
	return slices.IndexFunc(f.found, func(m Found) bool { return m.ID == id })
}

// outdates is outranks for the Text of any two memories. A message's is its person's.
func (m Memory) outdates(old Memory) bool {
	return m.ID != old.ID && shelfOf(m.Agent) == shelfOf(old.Agent) && m.asTold().outranks(old.asTold()) && (m.Time.After(old.Time) || m.Seq > old.Seq)
}

// dropRestated gives the place of each memory to a later one that says it again with another value.
// In a search, and if it is of the highest importance, the older one only moves down.
func (f *finding) dropRestated() {
	all := slices.Clone(f.found)
	for _, fix := range all {
		if !prose.Revises(fix.Text) {
			continue
		}
		for _, old := range all {
			if !fix.outdates(old.Memory) || old.Type == Message && prose.Asks(old.Text) || !prose.Restates(fix.Text, old.Text, f.text) {
				continue
			}
			from, to := f.placeOf(fix.ID), f.placeOf(old.ID)
			switch {
			case from < 0 || to < 0:
			case f.deliberate || old.Importance == len(lifetimes):
				f.found[min(from, to)].Memory, f.found[max(from, to)].Memory = fix.Memory, old.Memory
			default:
				f.strike(old.Memory, fix.Memory)
				fix.Score = f.found[min(from, to)].Score
				f.found[min(from, to)] = fix
				f.found = slices.Delete(f.found, max(from, to), max(from, to)+1)
			}
		}
	}
}

func (f *finding) strike(old, fix Memory) {
	for word := range prose.WordsOf(old.Text).Without(prose.WordsOf(fix.Text)) {
		f.stale[word] = fix.Time
	}
}

// dropStaleAnswers takes out those that repeat what has since been corrected. A question is nothing without its answer.
func (f *finding) dropStaleAnswers(s *store.Snapshot) {
	for i := range f.found {
		if m := &f.found[i].Memory; m.Answer != "" && f.answerIsStale(s, *m) {
			m.Answer = ""
		}
	}
	f.found = slices.DeleteFunc(f.found, func(m Found) bool {
		return m.Type == Message && m.Answer == "" && prose.Asks(m.Text) && !f.deliberate
	})
}

// repeatsCorrected reports whether a message's answer repeats a note that has since been corrected.
func (m Memory) repeatsCorrected(s *store.Snapshot) bool {
	return slices.ContainsFunc(m.Source.Memories, func(id string) bool {
		source, found := load(s, id)
		return found && source.Type == Note && (source.superseded() || source.Time.After(m.Time))
	})
}

// standing gives a message without what has since been corrected, from which a reflection would draw the wrong fact again.
func (m Memory) standing(s *store.Snapshot) Memory {
	if m.CorrectedBy != "" {
		m.Text = prose.Unstruck(m.Text, m.Struck)
	}
	if m.CorrectedBy != "" || m.repeatsCorrected(s) {
		m.Answer = ""
	}
	return m
}

func (f *finding) answerIsStale(s *store.Snapshot, m Memory) bool {
	if m.repeatsCorrected(s) {
		return true
	} else if len(f.stale) == 0 {
		return false
	}
	for word := range prose.WordsOf(m.Answer) {
		if struck, stale := f.stale[word]; stale && m.Time.Before(struck) {
			return true
		}
	}
	return false
}
