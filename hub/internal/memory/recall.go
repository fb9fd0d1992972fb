package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

const (
	// A turn is given one memory for each so many tokens of its budget, at most.
	tokensEach = 180
	// weakest is the share of the best score below which a memory is not worth a turn's attention.
	weakest = 0.25
)

func shelvesOf(on agent.Occasion) []string {
	if on.TeamOnly {
		return []string{teamShelf}
	}
	return []string{shelfOf(on.Agent), teamShelf}
}

// recall is the runner's Recall.
func (ms *Memories) recall(ctx context.Context, on agent.Occasion, message string) ([]agent.Recalled, error) {
	budget := ms.config.Now().Memory.RecallTokens
	found, err := ms.find(ctx, finding{shelves: shelvesOf(on), text: message, limit: min(max(budget/tokensEach, 3), 50), inView: on.InView})
	if err != nil {
		return nil, err
	}
	return ms.use(found, on.Agent, budget)
}

// use gives an agent the best memories that fit a budget, oldest first, and keeps them from fading.
func (ms *Memories) use(found []Found, reader string, budget int) (given []agent.Recalled, err error) {
	now := ms.timers.Now()
	found = slices.DeleteFunc(found, func(m Found) bool {
		cost := 0
		for _, part := range m.recalledBy(reader, now.Location()) {
			cost += tokensOf(part.String())
		}
		if cost <= budget {
			budget -= cost
			return false
		}
		return true
	})
	slices.SortFunc(found, func(a, b Found) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Seq, b.Seq)) })
	var rested []string
	for _, m := range found {
		if given = append(given, m.recalledBy(reader, now.Location())...); min(now.Sub(m.Used), now.Sub(m.Time)) > day {
			rested = append(rested, m.ID)
		}
	}
	if rested == nil {
		return given, nil
	}
	return given, ms.store.Update(func(tx *store.Tx) error {
		for _, id := range rested {
			ms.change(tx, id, func(m *Memory) { m.Used = now.UTC() })
		}
		return nil
	})
}

// tokensOf is a guess: four characters of ASCII, or one of any other script.
func tokensOf(text string) int {
	characters := utf8.RuneCountInString(text)
	wide := min((len(text)-characters+1)/2, characters)
	return wide + (characters-wide+3)/4
}

// asTold gives a memory with the origin of its Text.
func (m Memory) asTold() Memory {
	if m.Type == Message {
		m.Origin = contract.OriginPerson
	}
	return m
}

const minutes = "2006-01-02 15:04"

// recalledBy puts a memory as an agent's model is to read it.
func (m Memory) recalledBy(reader string, zone *time.Location) []agent.Recalled {
	label := []string{"Your person said"}
	switch {
	case m.Type == Note && shelfOf(m.Agent) != shelfOf(reader):
		label[0] = "A note that " + m.Agent + " has published to the team"
	case m.Type == Note:
		label[0] = strings.TrimSpace(fmt.Sprintf("Your note %.8s", m.ID))
		if m.Team {
			label = append(label, "published to the team")
		}
	}
	if label = append(label, m.Time.In(zone).Format(minutes)); !m.Due.IsZero() {
		label = append(label, "with a reminder for "+m.Due.In(zone).Format(minutes))
	}
	parts := []agent.Recalled{{ID: m.ID, Origin: m.asTold().Origin, Label: strings.Join(label, ", "), Text: m.Text}}
	if m.Answer != "" {
		parts = append(parts, agent.Recalled{ID: m.ID, Origin: m.Origin, Label: "You answered", Text: m.Answer})
	}
	return parts
}
