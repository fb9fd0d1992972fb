package console

import (
	"strings"
	"unicode"
)

// label is a text in a drawing, on one line or two.
type label []string

func labelOf(text string, room int) label {
	if widthOf(text) <= room {
		return label{text}
	}
	end := 0
	for i := range text {
		if widthOf(text[:i]) <= room {
			end = i
		}
	}
	if space := strings.LastIndex(text[:end+1], " "); space > end/2 {
		end = space
	}
	return label{text[:end], fitted(strings.TrimSpace(text[end:]), room)}
}

func (l label) width() int { return max(widthOf(l[0]), widthOf(l[len(l)-1])) }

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
