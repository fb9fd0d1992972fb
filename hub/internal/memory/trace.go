package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/memory/prose"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// trace finds where what a memory says has spread. What a person has said elsewhere goes only if it is
// a quotation. An agent's answer goes on any suspicion, as that costs little, and the thread still shows it.
type trace struct {
	doomed map[string]doomed
	// tellings are the memories that say it in their own words, and origins the messages that it was drawn from.
	tellings []Memory
	origins  map[string]bool
}

func newTrace() *trace { return &trace{doomed: map[string]doomed{}, origins: map[string]bool{}} }

func (t *trace) doom(m Memory, loss Loss) (isNew bool) {
	if isNew = t.doomed[m.ID].loss < loss; isNew {
		t.doomed[m.ID] = doomed{Memory: m, loss: loss}
	}
	return isNew
}

// heirs dooms the notes that one has been merged into, and so on from those.
func (t *trace) heirs(s *store.Snapshot, n Memory) {
	for heir, seen := n, map[string]bool{n.ID: true}; heir.superseded() && !seen[heir.CorrectedBy]; {
		var found bool
		if heir, found = load(s, heir.CorrectedBy); !found || !heir.absorbs(s, n) {
			return
		}
		seen[heir.ID] = true
		t.doom(heir, LostAll)
	}
}

// orphans gives the notes that one has replaced, that are not doomed, and that live on only in a doomed heir.
func (t *trace) orphans(s *store.Snapshot, id string) (ids []string, heir Memory) {
	n, _ := load(s, id)
	if heir = latest(n, func(id string) (Memory, bool) { return load(s, id) }); heir.superseded() || t.doomed[heir.ID].loss != LostAll {
		return nil, heir
	}
	// What the heir has from a message that is forgotten must not come back by an older note.
	tainted := slices.ContainsFunc(heir.Source.Memories, func(id string) bool { return t.doomed[id].loss == LostAll })
	return slices.DeleteFunc(n.Replaces, func(id string) bool {
		older, _ := load(s, id)
		_, isDoomed := t.doomed[id]
		kept := heir.absorbs(s, older) || !tainted && len(older.marks().Without(heir.marks())) == 0
		return isDoomed || older.CorrectedBy != n.ID || !kept
	}), heir
}

// kin dooms a memory with the notes that were drawn from it, or the messages that it and its earlier versions were drawn from.
func (t *trace) kin(s *store.Snapshot, m Memory) {
	t.doom(m, LostAll)
	t.heirs(s, m)
	if t.tellings = append(t.tellings, m); m.Type == Message {
		for drawn := range under(s, drawnPrefix+m.ID, "", store.Ascending) {
			if drawn.Type == Note && t.doom(drawn, LostAll) {
				t.tellings = append(t.tellings, drawn, m.behind(drawn))
				t.heirs(s, drawn)
			}
		}
		return
	}
	for versions, i := []Memory{m}, 0; i < len(versions); i++ {
		for _, id := range versions[i].Source.Memories {
			source, stored := load(s, id)
			if t.origins[id] = true; stored && t.doom(source, LostAll) {
				t.tellings = append(t.tellings, source.behind(versions[i]))
			} else if !stored && id == versions[i].Source.Run {
				t.doom(Memory{ID: id, Type: Message, Source: Source{Thread: versions[i].Source.Thread}}, LostAll)
			}
		}
		for _, id := range versions[i].Replaces {
			if older, found := load(s, id); found && older.CorrectedBy == versions[i].ID && older.ID != m.ID {
				versions, t.tellings, t.doomed[id] = append(versions, older), append(t.tellings, older), doomed{Memory: older}
			}
		}
	}
}

// behind gives a message with only the sentence that a note is likeliest to have come from.
func (m Memory) behind(note Memory) Memory {
	m.Text = prose.Nearest(m.Text, prose.WordsOf(note.Text))
	return m
}

// echoes dooms the answers that were given a memory and repeat it, and so on from those. Given marks, only answers with one of them count.
func (t *trace) echoes(s *store.Snapshot, id string, marks prose.Words) {
	for _, m := range slices.Collect(under(s, drawnPrefix+id, "", store.Ascending)) {
		if m.Type == Message && (marks == nil || m.adds(marks)) && t.doom(m, LostAnswer) && marks != nil {
			t.echoes(s, m.ID, marks)
		}
	}
}

// adds reports whether a message's answer has one of some marks, which the message itself has not.
func (m Memory) adds(marks prose.Words) bool {
	return prose.MarksOf(m.Answer).Without(prose.MarksOf(m.Text)).Shared(marks) > 0
}

// sought is a telling as it is looked for.
type sought struct {
	Memory
	terms []string
	marks prose.Words
}

// traceRepeats dooms what quotes each telling, the answers that may have had it from memory or from their thread, and the notes that have it from those.
func (ms *Memories) traceRepeats(ctx context.Context, t *trace) error {
	for _, m := range t.tellings {
		telling := sought{m, termsToSeek(m.Text), prose.MarksOf(m.Text)}
		suspects, err := ms.suspects(ctx, telling)
		if err != nil {
			return err
		} else if err := ms.store.View(func(s *store.Snapshot) error { t.repeats(s, telling, suspects); return nil }); err != nil {
			return err
		} else if err := ms.traceThreads(ctx, t, telling); err != nil {
			return err
		}
	}
	return nil
}

// suspects gives the messages that have enough of a telling's terms to quote or repeat it, of those who could recall it.
func (ms *Memories) suspects(ctx context.Context, telling sought) (ids []string, err error) {
	if telling.Type != Note && len(telling.marks) <= 1 && len(telling.marks.Figures()) == 0 {
		return nil, nil // A message such as "thanks" says nothing that another could repeat.
	}
	shelves := []string{shelfOf(telling.Agent)}
	for _, other := range ms.config.Now().Agents {
		if telling.Team {
			shelves = append(shelves, shelfOf(other.Name))
		}
	}
	hits, err := ms.words.Overlap(ctx, telling.terms, slices.Collect(maps.Keys(tagsOf(shelves, said, revising, asked, answered, swayed))))
	has := make(map[string]int, len(hits))
	for _, hit := range hits {
		has[strings.TrimSuffix(hit.ID, answerPart)] += int(hit.Score)
	}
	// A quotation can run into the word before it and the word after, and then lacks those two.
	least := len(telling.marks.Among(telling.terms)) - 2
	for id, count := range has {
		if count >= least {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// repeats dooms the suspects that quote a telling, and the answers that have all of it or were given it.
func (t *trace) repeats(s *store.Snapshot, telling sought, suspects []string) {
	for _, id := range suspects {
		m, _ := load(s, id)
		earlier := t.doomed[m.ID]
		switch rest, quotes := prose.Redact(cmp.Or(earlier.rest, m.Text), telling.Text); {
		case m.Type != Message, earlier.loss == LostAll && earlier.rest == "":
		case quotes:
			t.doomed[m.ID] = doomed{m, LostAll, rest}
		case prose.MarksOf(m.Text+"\n"+m.Answer).Shared(telling.marks) == len(telling.marks) && m.adds(telling.marks):
			t.doom(m, LostAnswer)
		}
	}
	t.echoes(s, telling.ID, nil)
	for id := range maps.Clone(t.doomed) {
		t.echoes(s, id, telling.marks)
	}
}

// traceThreads dooms the answers that have any mark of a telling, after a turn of their thread that had it. Then come the notes.
func (ms *Memories) traceThreads(ctx context.Context, t *trace, telling sought) error {
	since := map[string]int{} // by a thread's tag: the first turn that had it
	for _, d := range t.doomed {
		if tag := threadTag(d.Source.Thread); d.Type == Message {
			since[tag] = min(cmp.Or(since[tag], d.Source.Turn), d.Source.Turn)
		}
	}
	answers, err := ms.words.Overlap(ctx, telling.terms, slices.Collect(maps.Keys(since)))
	if err != nil {
		return err
	}
	return ms.store.View(func(s *store.Snapshot) error {
		for _, answer := range answers {
			m, _ := load(s, strings.TrimSuffix(answer.ID, answerPart))
			if m.Source.Turn > since[threadTag(m.Source.Thread)] && m.adds(telling.marks) && t.doom(m, LostAnswer) {
				t.echoes(s, m.ID, telling.marks)
			}
		}
		t.notesOf(s, telling.marks)
		return nil
	})
}

// notesOf dooms the notes that were drawn from a repetition, and mostly consist of it or have one of its figures.
func (t *trace) notesOf(s *store.Snapshot, marks prose.Words) {
	figures := marks.Figures()
	for id, d := range maps.Clone(t.doomed) {
		if d.Type != Message || t.origins[id] {
			continue
		}
		for n := range under(s, drawnPrefix+id, "", store.Ascending) {
			if own := prose.MarksOf(n.Text); n.Type == Note && (3*own.Shared(marks) >= 2*len(own) || own.Shared(figures) > 0) {
				t.doom(n, LostAll)
				t.heirs(s, n)
			}
		}
	}
}
