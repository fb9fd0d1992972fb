package console

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// The measures of a graph, in pixels. Lines that pass a row run in lanes at its sides.
const (
	boxWidth, boxHeight = 148, 48
	gapX, gapY          = 14, 38
	lane                = 12
)

// graph is a workflow's steps in rows, each below all that it waits for.
type graph struct {
	width, height int
	boxes         []*box
	lines         []line
}

type box struct {
	workflow.Step
	x, y int // of its middle, and its top
}

// line is an SVG path. Its kind is after, on or loop.
type line struct {
	path, kind string
	taken      bool
}

func graphOf(steps []workflow.Step) (g graph) {
	byID, rows, passing := map[string]*box{}, map[int][]*box{}, 0
	for _, s := range steps {
		b := &box{Step: s, y: 2 + s.Depth*(boxHeight+gapY)}
		g.boxes, byID[s.ID], rows[s.Depth] = append(g.boxes, b), b, append(rows[s.Depth], b)
		g.width, g.height = max(g.width, len(rows[s.Depth])*(boxWidth+gapX)), max(g.height, b.y+boxHeight+2)
	}
	for depth := range len(rows) {
		pull := func(b *box) (x int) { // A box stands under those that lead to it, so that few lines cross.
			for _, id := range slices.Concat(b.After, b.On) {
				x += byID[id].x / (len(b.After) + len(b.On))
			}
			return x
		}
		slices.SortStableFunc(rows[depth], func(a, b *box) int { return pull(a) - pull(b) })
		for i, b := range rows[depth] {
			b.x = (2*i + 1 - len(rows[depth])) * (boxWidth + gapX) / 2
		}
	}
	side, loops := g.width/2, 0
	for _, to := range g.boxes {
		for i, id := range slices.Concat(to.After, to.On) {
			from, kind := byID[id], map[bool]string{true: "after", false: "on"}[i < len(to.After)]
			path := fmt.Sprintf("M%d %d", from.x, from.y+boxHeight)
			if to.Depth > from.Depth+1 {
				passing++
				x := -side - passing*lane
				path += bend(from.x, x, from.y+boxHeight) + fmt.Sprintf("V%d", to.y-gapY) + bend(x, to.x, to.y-gapY)
			} else {
				path += bend(from.x, to.x, from.y+boxHeight)
			}
			g.lines = append(g.lines, line{path + head(to.x, to.y), kind, from.State == workflow.Completed && to.State != workflow.Skipped})
		}
		if back := byID[to.LoopTo]; back != nil {
			loops++
			x, edge := side+loops*lane, back.x+boxWidth/2
			g.lines = append(g.lines, line{
				fmt.Sprintf("M%d %dH%dV%dH%dm5-4l-5 4 5 4", to.x+boxWidth/2, to.y+boxHeight-14, x, back.y+14, edge), "loop", to.Round > 1,
			})
		}
	}
	g.width += 2*max(passing, loops)*lane + 4
	return g
}

// bend crosses the gap under a row.
func bend(from, to, y int) string {
	return fmt.Sprintf("C%d %d %d %d %d %dv6", from, y+gapY/2, to, y+gapY/2-6, to, y+gapY-6)
}

func head(x, y int) string { return fmt.Sprintf("M%d %dl4 5 4-5", x-4, y-5) }

// caption says how far a step is or, until it has begun, what it does.
func (b box) caption() string {
	switch {
	case b.State == "" || b.State == workflow.Pending:
		return cmp.Or(b.Name, b.Kind)
	case b.Items > 0 && b.State != workflow.Completed:
		return fmt.Sprintf("%s, %d of %d", b.State, b.Done, b.Items)
	case b.Round > 1:
		return fmt.Sprint(b.State, ", round ", b.Round)
	}
	return b.State
}
