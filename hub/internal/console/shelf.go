package console

import (
	"cmp"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

const memoriesListed, memoriesFound = 50, 30

// shelf is what an agent remembers, or what the team has published.
type shelf struct {
	name, view string
	// closed says why it takes no new note, and writers are the agents in whose name the team's can.
	closed  string
	writers []string
	status  memory.Status
}

func (s shelf) team() bool { return s.name == memory.Team }

func (s shelf) title() string {
	if s.team() {
		return "The team’s notes"
	}
	return "Memory of " + s.name
}

func shelfPath(name string, view ...string) string { return at("memory", name) + at(view...) }

func (v *visit) shelves() (page, error) {
	shelves, err := v.Memories.Shelves(v.who)
	return page{body: shelvesPage(shelves)}, err
}

func (v *visit) shelfOf(name string) (s shelf, err error) {
	files := v.Config.Now()
	s.name = name
	if s.team() {
		for _, a := range files.Agents {
			if a.Memory {
				s.writers = append(s.writers, a.Name)
			}
		}
		if s.writers == nil {
			s.closed = "No agent has its memory on, so none can publish a note."
		}
	} else if owner, unknown := files.Agent(name); unknown != nil {
		s.closed = "No agent has this name now. What it remembered stays until you forget it."
	} else if s.name = owner.Name; !owner.Memory {
		s.closed = "Its memory is off, so it keeps nothing new and recalls nothing."
	}
	s.status, err = v.Memories.Status(v.who, name)
	return s, err
}

func (v *visit) shelf() (page, error) {
	name, view, _ := strings.Cut(v.item, "/")
	s, err := v.shelfOf(name)
	if s.view = view; err != nil {
		return page{}, err
	}
	switch view {
	case "":
		return v.memoriesOfType(s, memory.Note)
	case "messages":
		return v.memoriesOfType(s, memory.Message)
	case "search":
		return v.searchShelf(s, strings.TrimSpace(v.url.Query().Get("q")))
	case "graph":
		return v.relations(s)
	}
	return page{}, refusal.NotFound.Errorf("the console has no such page")
}

func (v *visit) memoriesOfType(s shelf, ofType string) (page, error) {
	listed, next, err := v.Memories.List(v.who, s.name, ofType, v.listed(memoriesListed))
	return page{title: s.title(), body: shelfPage(s, v.cards(listed), v.paging(next))}, err
}

// searchShelf searches once, as that may call the embedding model. Then it only keeps what it found up to date.
func (v *visit) searchShelf(s shelf, query string) (page, error) {
	if query == "" {
		s.view = ""
		return v.memoriesOfType(s, memory.Note)
	}
	found, err := v.Memories.Search(v.ctx, v.who, s.name, query, memoriesFound)
	if err != nil { // The page of an error would be opened anew at each change.
		return page{title: query, body: shelfSearchPage(s, query, problems(err.Error())), follow: func() error { <-v.ctx.Done(); return nil }}, nil
	}
	hits, err := v.stillFound(found)
	return page{title: query, body: shelfSearchPage(s, query, foundMemories(s, hits)), follow: func() error {
		screen := v.screen()
		return v.onChange(v.ctx, func() (bool, error) {
			hits, err := v.stillFound(found)
			screen.refresh("memories", foundMemories(s, hits))
			return false, cmp.Or(err, screen.flush())
		})
	}}, err
}

// stillFound gives hits as they are now. A message keeps the passages that the search chose.
func (v *visit) stillFound(found []memory.Found) ([]card, error) {
	var hits []memory.Memory
	for _, hit := range found {
		now, kept, err := v.kept(hit.ID)
		if err != nil {
			return nil, err
		} else if !kept {
			continue
		}
		if now.Type == memory.Message {
			if now.Text = hit.Text; now.Answer != "" {
				now.Answer = hit.Answer
			}
		}
		hits = append(hits, now)
	}
	return v.cards(hits), nil
}
