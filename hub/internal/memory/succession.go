package memory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/memory/prose"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// succeeding gives a note with what it takes over from one that it replaces: the higher importance, and the
// entities and relations that still hold beside the note as it was told. It reports whether there is room for those.
func (m Memory) succeeding(old, told Memory) (_ Memory, fits bool) {
	kept := Correction{Text: &m.Text}.over(old)
	kept.Entities = slices.Concat(m.Entities, kept.Entities)
	kept.Relations = slices.Concat(m.Relations, slices.DeleteFunc(kept.Relations, func(r Relation) bool { return told.restates(r, old) || slices.Contains(m.Relations, r) }))
	both, err := kept.note(m.Time)
	m.Importance, m.Entities, m.Relations = max(m.Importance, old.Importance), both.Entities, both.Relations
	return m, err == nil
}

// restates reports whether a note has its own say on a relation of an older one: by a relation that is like it, or in other words.
func (m Memory) restates(r Relation, old Memory) bool {
	stated := func(text string) bool { return mentions(text, r.Subject) && mentions(text, r.Object) }
	if slices.ContainsFunc(m.Relations, r.rivals) {
		return true
	} else if !stated(old.Text) {
		return stated(m.Text)
	}
	_, quoted := prose.Redact(m.Text, prose.Nearest(old.Text, prose.WordsOf(r.String())))
	return !quoted
}

// rivals reports whether two relations differ in one part at most.
func (r Relation) rivals(other Relation) bool {
	subject, predicate, object := strings.EqualFold(r.Subject, other.Subject), strings.EqualFold(r.Predicate, other.Predicate), strings.EqualFold(r.Object, other.Object)
	return subject && (predicate || object) || predicate && object
}

func mentions(text, name string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(name))
}

// absorbs reports whether a note says what an earlier one said, and has it from there and not from its own messages.
// One that only corrects it does not.
func (m Memory) absorbs(s *store.Snapshot, earlier Memory) bool {
	var told []string
	for _, id := range m.Source.Memories {
		source, _ := load(s, id)
		told = append(told, source.Text)
	}
	marks := earlier.marks()
	dropped := marks.Without(m.marks())
	taken := marks.Without(dropped).Without(prose.MarksOf(strings.Join(told, "\n")))
	switch {
	case m.Source.By != "" || len(taken) == 0: // A person has written it, or told all of it again.
		return false
	case len(dropped) == 0 || len(taken.Figures()) > 0:
		return true
	}
	return 2*len(taken) >= len(marks) && !slices.ContainsFunc(told, prose.Retracts)
}

func (m Memory) marks() prose.Words { return prose.MarksOf(fmt.Sprintln(m.Text, m.Relations)) }
