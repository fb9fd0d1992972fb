package diff

import "slices"

// scanPerStep is how many bytes can be compared in the time of one step.
const scanPerStep = 128

// nowhere stands for a path that ran off the end of a text.
var nowhere = point{-1, -1}

// search is Myers's algorithm. It gives a shortest path through s, one edit per
// line. If that takes more than limit edits, or more steps than are left, it gives
// the path that got furthest, and where that ends.
func (a *aligner) search(s span, limit int) (path []span, end point) {
	old, new := a.old[:s.to.old], a.new[:s.to.new]
	slide := func(p point) point {
		n, cost := sharedStart(old[p.old:], new[p.new:])
		a.steps -= 1 + cost/scanPerStep
		return point{p.old + n, p.new + n}
	}

	end = slide(s.from)
	a.row(0)[0] = end
	edits, removed := 0, 0 // of the path to end
	for d := 1; d <= limit && end != s.to && a.steps > 0; d++ {
		row := a.row(d)
		for i := 0; i <= d && end != s.to && a.steps > 0; i++ {
			edit := step(old, new, a.rows[d-1], i)
			if row[i] = edit.to; edit.to == nowhere {
				continue
			}
			a.steps -= (edit.to.old - edit.from.old + edit.to.new - edit.from.new) / scanPerStep
			if row[i] = slide(edit.to); row[i].old+row[i].new > end.old+end.new {
				end, edits, removed = row[i], d, i
			}
		}
	}

	path = make([]span, 0, edits)
	for _, row := range slices.Backward(a.rows[:edits]) {
		edit := step(old, new, row, removed)
		if path = append(path, edit); edit.to.old > edit.from.old {
			removed--
		}
	}
	slices.Reverse(path)
	return path, end
}

// row d holds at i the furthest point that d edits reach when i of them remove a line.
func (a *aligner) row(d int) []point {
	if d == len(a.rows) {
		a.rows = append(a.rows, make([]point, d+1))
	}
	return a.rows[d]
}

// step gives the edit that leads furthest from a row to place i of the next.
func step(old, new string, row []point, i int) span {
	from := nowhere
	if i > 0 && row[i-1].old < len(old) {
		from = row[i-1]
	}
	if i < len(row) && row[i].old > from.old && row[i].new < len(new) {
		return span{row[i], point{row[i].old, linesAfter(new, row[i].new, 1)}}
	}
	if from == nowhere {
		return span{nowhere, nowhere}
	}
	return span{from, point{linesAfter(old, from.old, 1), from.new}}
}
