package model

import (
	"errors"
	"regexp"
	"strings"
)

// ErrUnmarked fails a reply whose thinking has been passed on as its text.
var ErrUnmarked = errors.New("its reply began with thinking that no <think> marked, which was shown as text; the hub now knows to keep that apart, so try again")

// onset is what is known of the start of a reply's text. A server's template may have written
// <think> itself, and then that is thinking, which only the closing tag shows.
type onset int

const (
	noText  onset = iota
	held          // it may well be thinking, so none of it is passed on
	watched       // it is passed on, although a tag may yet come
	settled       // it is text
	closed        // it was thinking, and has been taken out
	tooLate       // it was thinking, and some has been passed on
)

var opensQuote = regexp.MustCompile("(^|[\\s(])[`\"'“‘]$")

// sift looks for the closing tag in the text that has come since it last did.
func (a *assembly) sift() {
	all := a.text.String()
	if a.onset == noText && a.tags.opened {
		a.onset = settled
	} else if a.onset == noText && all != "" {
		if a.onset = watched; a.request.habit.holds(a.name, a.served) {
			a.onset = held
		}
	}
	for a.onset == held || a.onset == watched {
		i := strings.Index(all[a.sifted:], closeThink)
		if i < 0 {
			a.sifted = max(a.sifted, len(all)-len(closeThink))
			return
		}
		before, after := all[:a.sifted+i], all[a.sifted+i+len(closeThink):]
		switch {
		case opensQuote.MatchString(before[max(len(before)-8, 0):]):
			a.sifted += i + len(closeThink)
		case a.onset == watched && after == "" && !a.finished: // What follows may show it to be a mention.
			return
		case a.onset == watched && mentions(before, after):
			a.onset = settled
		case a.said > 0:
			a.onset = tooLate
		default:
			a.onset = closed
			a.takeOut(before, after)
		}
	}
}

// mentions reports whether a closing tag is half of a pair, or stands in a block of code or within a sentence.
// Thinking can look so too, and so this does not count for a reply that is held.
func mentions(before, after string) bool {
	return strings.Contains(before, openThink) || strings.Count(before, "```")%2 == 1 || strings.HasSuffix(before, " ") && !strings.HasPrefix(after, "\n")
}

// takeOut reads the text anew, as thinking and what follows that.
func (a *assembly) takeOut(thinking, rest string) {
	a.text.Reset()
	for _, block := range a.blocks {
		block.At = 0
	}
	a.think(thinking)
	a.tags.state = beforeText
	a.tags.write(rest)
}

// endText decides on what is still held. A reply that was cut off may never have left its thinking.
// That is a guess, and it may as well be a handoff, so it is kept and not passed on.
func (a *assembly) endText() {
	a.tags.end()
	if a.sift(); a.onset == held {
		if a.onset = settled; a.reply.CutOff {
			a.request.Think = func(string) {}
			a.takeOut(a.text.String(), "")
		}
	}
}
