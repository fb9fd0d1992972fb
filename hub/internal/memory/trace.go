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

// trace finds where what a memory says has spread.
type trace struct {
	doomed map[string]doomed
	// tellings are the memories that say it in their own words.
	tellings []Memory
}

func (t *trace) doom(m Memory, loss Loss) (isNew bool) {
	if isNew = t.doomed[m.ID].loss < loss; isNew {
		t.doomed[m.ID] = doomed{m, loss}
	}
	return isNew
}

// kin dooms a memory with the notes that were drawn from it, or the messages that it and its earlier versions were drawn from.
func (t *trace) kin(s *store.Snapshot, m Memory) {
	t.doom(m, LostAll)
	if t.tellings = append(t.tellings, m); m.Type == Message {
		for drawn := range under(s, drawnPrefix+m.ID, "", store.Ascending) {
			if drawn.Type == Note && t.doom(drawn, LostAll) {
				t.tellings = append(t.tellings, drawn, m.behind(drawn))
			}
		}
		return
	}
	for versions, i := []Memory{m}, 0; i < len(versions); i++ {
		for _, id := range versions[i].Source.Memories {
			source, stored := load(s, id)
			if stored && t.doom(source, LostAll) {
				t.tellings = append(t.tellings, source.behind(versions[i]))
			} else if !stored && id == versions[i].Source.Run {
				t.doom(Memory{ID: id, Type: Message, Source: Source{Thread: versions[i].Source.Thread}}, LostAll)
			}
		}
		for _, id := range versions[i].Replaces {
			if older, found := load(s, id); found && older.CorrectedBy == versions[i].ID && older.ID != m.ID {
				versions, t.tellings = append(versions, older), append(t.tellings, older)
			}
		}
	}
}

// behind gives a message with only the sentence that a note is likeliest to have come from.
func (m Memory) behind(note Memory) Memory {
	m.Text = prose.Nearest(m.Text, prose.WordsOf(note.Text))
	return m
}

// echoes dooms the answers that were given a memory and repeat it, and so on from those. Given words, only answers with one of them count.
func (t *trace) echoes(s *store.Snapshot, id string, words prose.Words) {
	for _, m := range slices.Collect(under(s, drawnPrefix+id, "", store.Ascending)) {
		if m.Type == Message && (words == nil || m.addsAny(words)) && t.doom(m, LostAnswer) && words != nil {
			t.echoes(s, m.ID, words)
		}
	}
}

// addsAny reports whether a message's answer has one of some words, which the message itself has not.
func (m Memory) addsAny(words prose.Words) bool {
	return prose.WordsOf(m.Answer).Without(prose.WordsOf(m.Text)).Shared(words) > 0
}

// traceRepeats dooms the messages that say a telling again, and the answers that may have had it from memory or from their thread.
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

func (t *trace) repeats(s *store.Snapshot, telling Memory, hits []lead) {
	words := prose.WordsOf(telling.Text)
	var others []Memory
	for _, hit := range hits {
		m, _ := load(s, hit.id)
		switch {
		case m.Type != Message:
		case len(words) > 1 && prose.WordsOf(m.Text).Shared(words) == len(words):
			t.doom(m, LostAll)
		case !hit.inAnswer || !m.addsAny(words):
		case len(words) > 1 && prose.WordsOf(m.Text+"\n"+m.Answer).Shared(words) == len(words):
			t.doom(m, LostAnswer)
		default:
			others = append(others, Memory{ID: m.ID, Type: Message, Seq: m.Seq, Source: m.Source})
		}
	}
	t.echoes(s, telling.ID, nil)
	for _, d := range slices.Collect(maps.Values(t.doomed)) {
		t.echoes(s, d.ID, words)
	}
	since := map[string]int{} // by thread: the first turn that had it
	for _, d := range t.doomed {
		if d.Type == Message {
			since[d.Source.Thread] = min(cmp.Or(since[d.Source.Thread], d.Source.Turn), d.Source.Turn)
		}
	}
	for _, m := range others {
		if first, had := since[m.Source.Thread]; had && m.Source.Turn > first && t.doom(m, LostAnswer) {
			t.echoes(s, m.ID, words)
		}
	}
}
