package cli

import (
	"cmp"
	"strings"

	"golang.org/x/text/width"

	"github.com/hubbub/hubbub/hub/internal/words"
)

// table prints a row for each item, in columns. With none, it says so on progress.
func table[T any](a *app, items []T, none string, header string, row func(T) []string) {
	if len(items) == 0 {
		a.progress.printf("%s\n", none)
		return
	}
	rows := [][]string{strings.Fields(header)}
	for _, item := range items {
		rows = append(rows, row(item))
	}
	widths := make([]int, len(rows[0]))
	for _, cells := range rows {
		for i := range cells {
			cells[i] = cmp.Or(words.OneLine(cells[i]), "-")
			widths[i] = max(widths[i], columns(cells[i]))
		}
	}
	var text strings.Builder
	for _, cells := range rows {
		for i, cell := range cells[:len(cells)-1] {
			text.WriteString(cell + strings.Repeat(" ", widths[i]-columns(cell)+2))
		}
		text.WriteString(cells[len(cells)-1] + "\n")
	}
	a.out.printf("%s", text.String())
}

// columns is how wide text is on a terminal, where Chinese characters take two.
func columns(text string) (n int) {
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
		n++
	}
	return n
}
