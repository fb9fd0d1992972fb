package memory

import (
	"context"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/memory/prose"
	"github.com/hubbub/hubbub/hub/internal/search"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// A memory is left out only where it is certain that a later one has taken its place.
// Otherwise both are given, with their dates, and the model decides.

// addCorrections adds what is known to correct a message, the last first, and reports whether the message still has something to say.
func (f *finding) addCorrections(m Memory, l lead, get func(string) (Memory, bool)) (stands bool) {
	at, fix := len(f.found), m
	for range 3 {
		next, visible := get(fix.CorrectedBy)
		if fix = latest(next, get); !visible || fix.superseded() {
			break
		}
		if f.add(at, fix, lead{score: l.score}); fix.Type == Note {
			f.strike(m, fix)
			return !prose.OneSentence(m.Text)
		}
	}
	return true
}

// seekCorrections looks for what corrects the best memories in words that the text itself does not have.
func (ms *Memories) seekCorrections(ctx context.Context, f *finding) error {
	for _, old := range slices.Clone(f.found[:min(len(f.found), 2)]) {
		hits, err := ms.words.Like(ctx, search.Likeness{Terms: termsToSeek(old.Text), Among: f.tags(revising), Limit: 2})
		if err != nil || len(hits) == 0 {
			return err
		}
		err = ms.store.View(func(s *store.Snapshot) error {
			for _, hit := range hits {
				if fix, visible := f.get(s, hit.ID); visible && !fix.superseded() && fix.outdates(old.Memory) && prose.Concerns(fix.Text, old.Text) {
					f.add(f.placeOf(old.ID), fix, lead{score: old.Score})
				}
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
			f.strike(old.Memory, fix.Memory)
			if from, to := f.placeOf(fix.ID), f.placeOf(old.ID); from >= 0 && to >= 0 {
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

func (f *finding) answerIsStale(s *store.Snapshot, m Memory) bool {
	for _, id := range m.Source.Memories {
		if source, found := load(s, id); found && source.Type == Note && (source.superseded() || source.Time.After(m.Time)) {
			return true
		}
	}
	if len(f.stale) == 0 {
		return false
	}
	for word := range prose.WordsOf(m.Answer) {
		if struck, stale := f.stale[word]; stale && m.Time.Before(struck) {
			return true
		}
	}
	return false
}
