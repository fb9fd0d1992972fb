package console

import (
	"fmt"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/memory"
)

// The measures of a tree, in pixels. Its columns share the room for names and for predicates.
const (
	lineHeight, rowGap, pillPadding = 15, 10, 10
	nameRoom, predicateRoom         = 560, 270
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

	label, predicate label
	x, y, width      int // y is that of its middle
	fork             int // where the line to it leaves its parent's trunk
}

// forestOf begins at an entity if there is one, and otherwise at the one with the most edges.
func forestOf(r relations) (forest []tree) {
	edgesOf := map[string][]memory.Edge{}
	for _, e := range r.Edges {
		for _, name := range []string{e.Subject, e.Object} {
			edgesOf[memory.EntityKey(name)] = append(edgesOf[memory.EntityKey(name)], e)
		}
	}
	rank := func(name string) int {
		if memory.EntityKey(name) == memory.EntityKey(r.Entity) {
			return 2*len(r.Edges) + 1
		}
		return len(edgesOf[memory.EntityKey(name)])
	}
	roots := r.entities()
	slices.SortStableFunc(roots, func(a, b string) int { return rank(b) - rank(a) })
	levels := levelsFor(roots)
	drawn, seen := map[memory.Edge]bool{}, map[string]bool{}
	for len(roots) > 0 {
		t := tree{pills: []*pill{{name: roots[0], again: seen[memory.EntityKey(roots[0])]}}}
		seen[memory.EntityKey(roots[0])] = true
		var unfinished []string
		for i := 0; i < len(t.pills); i++ {
			p := t.pills[i]
			if p.level == levels {
				unfinished = append(unfinished, p.name)
				continue
			}
			for _, e := range edgesOf[memory.EntityKey(p.name)] {
				if drawn[e] {
					continue
				}
				child := &pill{name: e.Object, edge: e, parent: p, level: p.level + 1}
				if !child.forward() {
					child.name = e.Subject
				}
				child.again, drawn[e], seen[memory.EntityKey(child.name)] = seen[memory.EntityKey(child.name)], true, true
				p.children, t.pills = append(p.children, child), append(t.pills, child)
			}
		}
		if roots = append(unfinished, roots[1:]...); len(t.pills) > 1 {
			forest = append(forest, t.arranged())
		}
	}
	return forest
}

// levelsFor gives up a level for wider columns, where many names would be cut.
func levelsFor(names []string) int {
	long := 0
	for _, name := range names {
		if widthOf(name) > 2*(nameRoom/(maxLevels+1)-2*pillPadding) {
			long++
		}
	}
	if long > len(names)/4 {
		return maxLevels - 1
	}
	return maxLevels
}

func heightOf(l label) int { return len(l)*lineHeight + pillPadding }

// arranged puts a pill on the row of its first child, so that a tall tree can be read from its top.
func (t tree) arranged() tree {
	levels, rowHeight := t.pills[len(t.pills)-1].level, 0
	var names, predicates [maxLevels + 1]int
	for _, p := range t.pills {
		p.label, p.predicate = labelOf(p.name, nameRoom/(levels+1)-2*pillPadding), labelOf(p.edge.Predicate, predicateRoom/levels)
		p.width = p.label.width() + 2*pillPadding
		names[p.level], predicates[p.level] = max(names[p.level], p.width), max(predicates[p.level], p.predicate.width())
		rowHeight = max(rowHeight, heightOf(p.label)+rowGap, heightOf(p.predicate)+rowGap)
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
func (p *pill) forward() bool {
	return memory.EntityKey(p.edge.Subject) == memory.EntityKey(p.parent.name)
}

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
