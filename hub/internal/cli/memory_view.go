package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/words"
)

// untrusted marks what a tool or a peer may have put in an agent's mouth.
func untrusted(origin string) string {
	if agent.Trusted(origin) {
		return ""
	}
	return "untrusted (from a " + origin + ")"
}

// marks says what sets a memory apart.
func marks(m memory.Memory) string {
	var all []string
	mark := func(applies bool, text string) {
		if applies {
			all = append(all, text)
		}
	}
	mark(!agent.Trusted(m.Origin), untrusted(m.Origin))
	mark(m.Team, "published by "+m.Agent)
	mark(m.Faded, "faded")
	mark(m.CorrectedBy != "" && m.Type == memory.Note, "superseded")
	mark(m.CorrectedBy != "" && m.Type == memory.Message, "corrected")
	mark(!m.Due.IsZero(), "due "+when(m.Due))
	return commas(all)
}

func (a *app) showMemories(all []memory.Memory, none string) {
	table(a, all, none, "ID KIND TOLD MARKS TEXT", func(m memory.Memory) []string {
		return []string{m.ID, cmp.Or(m.Kind, m.Type), when(m.Time), marks(m), words.Shorten(words.OneLine(m.Text), 200)}
	})
}

func (a *app) showFound(all []memory.Found) {
	if len(all) == 0 {
		a.progress.printf("Nothing that it remembers bears on that.\n")
	}
	for _, found := range all {
		a.showWords(found.Memory)
	}
}

func (a *app) showWords(m memory.Memory) {
	a.out.stylef(bold, "%s", m.ID)
	a.out.printf("  %s\n", strings.TrimSuffix(commas([]string{strings.TrimSpace(m.Kind + " " + m.Type), when(m.Time), marks(m)}), ", "))
	a.out.printf("  %s\n", indented(m.Text))
	if m.Answer != "" {
		a.out.stylef(dim, "%s answered\n", m.Agent)
		a.out.printf("  %s\n", indented(m.Answer))
	}
}

func (a *app) showMemory(m memory.Memory) {
	a.showWords(m)
	field := func(name, value string) {
		if value != "" {
			a.out.stylef(dim, "%-14s", name+":")
			a.out.printf("%s\n", words.OneLine(value))
		}
	}
	field("Agent", m.Agent)
	if m.Type == memory.Note {
		field("Importance", fmt.Sprintf("%d of 5", m.Importance))
	}
	field("Entities", commas(m.Entities))
	for _, r := range m.Relations {
		field("Relation", r.String())
	}
	field("Source", map[string]string{
		memory.ByHand: "written by hand", memory.ByTool: "the agent's own note", memory.Reflection: "a reflection", memory.Chat: "a chat",
	}[m.Source.How])
	field("Written by", m.Source.By)
	field("Thread", m.Source.Thread)
	field("Run", m.Source.Run)
	field("Drawn from", commas(m.Source.Memories))
	field("Replaces", commas(m.Replaces))
	field("Corrected by", m.CorrectedBy)
	if !m.Used.IsZero() {
		field("Last used", when(m.Used))
	}
}

func (a *app) showReflected(done memory.Reflected) {
	if done.Messages == 0 {
		a.progress.printf("It has had no message since it last reflected.\n")
		return
	}
	a.progress.printf("It has reflected on %s.\n", words.Count(done.Messages, "message"))
	a.showMemories(done.Notes, "It found nothing to note.")
}

func (a *app) showGraph(g memory.Graph) {
	if g.More && len(g.Edges) == 0 {
		a.progress.printf("The search was cut short, so there may be such a relation.\n")
		return
	}
	table(a, g.Edges, "It knows no such relations. A note states one with --relation 'Ada|works at|Acme'.", "SUBJECT RELATION OBJECT NOTE AGENT MARKS", func(e memory.Edge) []string {
		return []string{e.Subject, e.Predicate, e.Object, e.Note, e.Agent, untrusted(e.Origin)}
	})
	if g.More {
		a.progress.printf("That is as many as are given at once, so there may be others.\n")
	}
}
