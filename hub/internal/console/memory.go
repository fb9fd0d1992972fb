package console

import (
	"net/url"
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/words"
)

// card is a memory as a page shows it.
type card struct {
	memory.Memory
	successorGone bool
}

// kept gives a memory, unless it has been forgotten.
func (v *visit) kept(id string) (m memory.Memory, kept bool, err error) {
	if m, err = v.Memories.Show(v.who, id); refusal.CodeOf(err) == refusal.NotFound {
		return m, false, nil
	}
	return m, m.ID != "", err
}

func (v *visit) cards(memories []memory.Memory) []card {
	cards := make([]card, len(memories))
	for i, m := range memories {
		if cards[i].Memory = m; m.CorrectedBy != "" {
			_, kept, err := v.kept(m.CorrectedBy)
			cards[i].successorGone = !kept && err == nil
		}
	}
	return cards
}

func (v *visit) memory() (page, error) {
	m, kept, err := v.kept(v.item)
	if err == nil && !kept {
		err = refusal.NotFound.Errorf("there is no such memory; it may have been forgotten")
	}
	return page{title: "A " + m.Type + " of " + m.Agent, body: memoryPage(v.cards([]memory.Memory{m})[0])}, err
}

// memories shows those that the address names, such as the ones that a turn has recalled.
func (v *visit) memories() (page, error) {
	const most = 200
	ids := v.url.Query()["id"]
	if len(ids) == 0 {
		return v.shelves()
	}
	ids = ids[:min(len(ids), most)]
	var named []memory.Memory
	for _, id := range ids {
		if m, kept, err := v.kept(id); err != nil {
			return page{}, err
		} else if kept {
			named = append(named, m)
		}
	}
	return page{title: "Memories", body: memoriesPage(v.cards(named), len(ids)-len(named))}, nil
}

func memoriesPath(ids []string) string { return "/memories?" + url.Values{"id": ids}.Encode() }

func countMemories(n int) string {
	if n == 1 {
		return "1 memory"
	}
	return number(n) + " memories"
}

func (c card) isNote() bool { return c.Type == memory.Note }

func (c card) superseded() bool { return c.isNote() && c.CorrectedBy != "" }

func (c card) provenance() string {
	how := map[string]string{memory.ByTool: "Saved by " + c.Agent, memory.Reflection: "From a reflection", memory.Chat: "From a chat"}[c.Source.How]
	switch {
	case c.Source.How == memory.ByHand:
		return "Written by " + c.Source.By
	case c.Source.By != "":
		return how + ", and confirmed by " + c.Source.By
	}
	return how
}

// warning is asked before it is forgotten.
func (c card) warning() string {
	also := "The messages and answers that repeat it leave memory too"
	if !c.isNote() {
		also = "The notes that were drawn from it, and the messages and answers that repeat it, leave memory too"
	}
	return "Forget “" + words.Shorten(c.Text, 80) + "”? " + also + ", while the thread’s transcript stays. This cannot be undone."
}

// dueText is in the hub's zone, in which the hub reads it.
func dueText(due time.Time) string {
	if due.IsZero() {
		return ""
	}
	return due.Local().Format("2006-01-02 15:04")
}

// relationRows gives a form all the rows that it can use. It shows only the first blank one.
func relationRows(relations []memory.Relation) []memory.Relation {
	return slices.Concat(relations, make([]memory.Relation, max(memory.MaxListed-len(relations), 0)))
}
