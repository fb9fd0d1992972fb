package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/memory/prose"
	"github.com/hubbub/hubbub/hub/internal/search"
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

// traceRepeats looks for each telling among the messages of those who could recall it.
func (ms *Memories) traceRepeats(ctx context.Context, t *trace) error {
	for _, telling := range t.tellings {
		shelves := []string{shelfOf(telling.Agent)}
		for _, other := range ms.config.Now().Agents {
			if telling.Team {
				shelves = append(shelves, shelfOf(other.Name))
			}
		}
		hits, _, err := ms.rank(ctx, search.Likeness{Terms: termsToSeek(telling.Text), Among: tagsOf(shelves, said, revising, asked, answered, swayed), Limit: 5000}, nil)
		if err != nil {
			return err
		}
		if err := ms.store.View(func(s *store.Snapshot) error { t.repeats(s, telling, hits); return nil }); err != nil {
			return err
		}
	}
	return nil
}

// repeats dooms what quotes a telling, the answers that may have had it from memory or from their thread, and the notes that have it from those.
func (t *trace) repeats(s *store.Snapshot, telling Memory, hits []lead) {
	marks := prose.MarksOf(telling.Text)
	// A message such as "thanks" says nothing that another could repeat.
	telling.Text = map[bool]string{true: telling.Text}[telling.Type == Note || len(marks) > 1 || len(marks.Figures()) > 0]
	var others []Memory
	for _, hit := range hits {
		m, _ := load(s, hit.id)
		earlier := t.doomed[m.ID]
		switch rest, quotes := prose.Redact(cmp.Or(earlier.rest, m.Text), telling.Text); {
		case m.Type != Message, earlier.loss == LostAll && earlier.rest == "":
		case quotes:
			t.doomed[m.ID] = doomed{m, LostAll, rest}
		case !hit.inAnswer || !m.adds(marks):
		case telling.Text != "" && prose.MarksOf(m.Text+"\n"+m.Answer).Shared(marks) == len(marks):
			t.doom(m, LostAnswer)
		default:
			others = append(others, Memory{ID: m.ID, Type: Message, Source: m.Source})
		}
	}
	t.echoes(s, telling.ID, nil)
	since := map[string]int{} // by thread: the first turn that had it
	for id := range maps.Clone(t.doomed) {
		t.echoes(s, id, marks)
	}
	for _, d := range t.doomed {
		if d.Type == Message {
			since[d.Source.Thread] = min(cmp.Or(since[d.Source.Thread], d.Source.Turn), d.Source.Turn)
		}
	}
	for _, m := range others {
		if first, had := since[m.Source.Thread]; had && m.Source.Turn > first && t.doom(m, LostAnswer) {
			t.echoes(s, m.ID, marks)
		}
	}
	t.notesOf(s, marks)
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
