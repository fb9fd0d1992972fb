package console

import (
	"fmt"
	"slices"
	"unicode"

	"github.com/hubbub/hubbub/hub/internal/memory"
)

// The measures of a tree, in pixels. Its columns share the room for names and for predicates.
const (
	rowHeight, pillHeight, pillPadding = 36, 26, 10
	nameRoom, predicateRoom            = 540, 250
	// A line runs for trunk before it branches, and leaves lineMargin at each end of its predicate.
	trunk, lineMargin = 12, 18
	maxLevels         = 3
)

// tree is a part of a graph of entities. Each edge has a stretch of a row to itself, so no two lines or labels can meet.
// The price is that an entity which closes a cycle is drawn again.
type tree struct {
	width, height int
	pills         []*pill // the root first
}

// pill is an entity, and the edge that leads to it from its parent.
type pill struct {
	name     string
	again    bool
	edge     memory.Edge
	parent   *pill
	children []*pill
	level    int

	label, predicate string // as much as fits
	x, y, width      int    // y is that of its middle
	fork             int    // where the line to it leaves its parent's trunk
}

// forestOf begins at an entity if there is one, and otherwise at the one with the most edges.
func forestOf(r relations) (forest []tree) {
	edgesOf := map[string][]memory.Edge{}
	for _, e := range r.Edges {
		for _, name := range []string{e.Subject, e.Object} {
			edgesOf[entityKey(name)] = append(edgesOf[entityKey(name)], e)
		}
	}
	rank := func(name string) int {
		if entityKey(name) == entityKey(r.Entity) {
			return 2*len(r.Edges) + 1
		}
		return len(edgesOf[entityKey(name)])
	}
	roots := r.entities()
	slices.SortStableFunc(roots, func(a, b string) int { return rank(b) - rank(a) })
	drawn, seen := map[memory.Edge]bool{}, map[string]bool{}
	for len(roots) > 0 {
		t := tree{pills: []*pill{{name: roots[0], again: seen[entityKey(roots[0])]}}}
		seen[entityKey(roots[0])] = true
		var unfinished []string
		for i := 0; i < len(t.pills); i++ {
			p := t.pills[i]
			if p.level == maxLevels {
				unfinished = append(unfinished, p.name)
				continue
			}
			for _, e := range edgesOf[entityKey(p.name)] {
				if drawn[e] {
					continue
				}
				child := &pill{name: e.Object, edge: e, parent: p, level: p.level + 1}
				if !child.forward() {
					child.name = e.Subject
				}
				child.again, drawn[e], seen[entityKey(child.name)] = seen[entityKey(child.name)], true, true
				p.children, t.pills = append(p.children, child), append(t.pills, child)
			}
		}
		if roots = append(unfinished, roots[1:]...); len(t.pills) > 1 {
			forest = append(forest, t.arranged())
		}
	}
	return forest
}

// arranged puts a pill on the row of its first child, so that a tall tree can be read from its top.
func (t tree) arranged() tree {
	levels := t.pills[len(t.pills)-1].level
	var names, predicates [maxLevels + 1]int
	for _, p := range t.pills {
		p.label, p.predicate = fitted(p.name, nameRoom/(levels+1)-2*pillPadding), fitted(p.edge.Predicate, predicateRoom/levels)
		p.width = widthOf(p.label) + 2*pillPadding
		names[p.level], predicates[p.level] = max(names[p.level], p.width), max(predicates[p.level], widthOf(p.predicate))
	}
	var place func(*pill)
	place = func(p *pill) {
		p.x, p.y = 1, t.height+rowHeight/2
		if p.parent != nil {
			p.fork = p.parent.x + names[p.parent.level] + trunk
			p.x = p.fork + predicates[p.level] + 2*lineMargin
		}
		if t.width = max(t.width, p.x+p.width+1); p.children == nil {
			t.height += rowHeight
		}
		for _, child := range p.children {
			place(child)
		}
	}
	place(t.pills[0])
	return t
}

func (t tree) repeats() bool {
	return slices.ContainsFunc(t.pills, func(p *pill) bool { return p.again })
}

// forward reports whether its parent is its edge's subject.
func (p *pill) forward() bool { return entityKey(p.edge.Subject) == entityKey(p.parent.name) }

// stem is the path from its parent to the start of its own line.
func (p *pill) stem() string {
	start := fmt.Sprintf("M%d %dH%d", p.parent.x+p.parent.width, p.parent.y, p.fork)
	if p.y == p.parent.y {
		return start + "h6"
	}
	return start + fmt.Sprintf("V%dq0 6 6 6", p.y-6)
}

func (p *pill) line() string { return fmt.Sprintf("M%d %dH%d", p.fork+6, p.y, p.x) }

// arrow points at its edge's object.
func (p *pill) arrow() string {
	if p.forward() {
		return fmt.Sprintf("M%d %dl-8-4v8z", p.x-1, p.y)
	}
	return fmt.Sprintf("M%d %dl8-4v8z", p.fork+6, p.y)
}

// widthOf guesses a label's. The server does not know the reader's font, so it errs on the wide side.
func widthOf(text string) (width int) {
	for _, r := range text {
		switch {
		case unicode.Is(unicode.Mn, r):
		case r >= 0x1f000:
			width += 18
		case r >= 0x1100, r == 'W', r == 'M', r == 'm', r == 'w', r == '@':
			width += 13
		case r == ' ', r == 'i', r == 'l', r == 'j', r == 't', r == 'f', r == 'r', r == '.', r == ',':
			width += 5
		case unicode.IsUpper(r):
			width += 10
		default:
			width += 8
		}
	}
	return width
}

// fitted leaves out the middle of a long label, since names that begin alike often differ at the end.
func fitted(text string, room int) string {
	runes := []rune(text)
	for keep := min(len(runes), room/4); widthOf(text) > room && keep > 0; keep-- {
		text = string(runes[:keep-keep/3]) + "…" + string(runes[len(runes)-keep/3:])
	}
	return text
}
