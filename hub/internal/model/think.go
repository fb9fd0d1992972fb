package model

import "strings"

const openThink, closeThink = "<think>", "</think>"

// thinkTags takes a leading <think> block out of a reply's text, wherever the
// chunks happen to split its tags.
type thinkTags struct {
	say, think func(string)
	state      int
	held       string
	opened     bool
}

const (
	beforeText = iota
	inThinking
	inText
)

func (t *thinkTags) write(text string) {
	text, t.held = t.held+text, ""
	for text != "" {
		switch t.state {
		case beforeText:
			text = strings.TrimLeft(text, " \t\r\n")
			if rest, found := strings.CutPrefix(text, openThink); found {
				t.state, t.opened, text = inThinking, true, rest
			} else if strings.HasPrefix(openThink, text) {
				t.held = text
				return
			} else {
				t.state = inText
			}
		case inThinking:
			thought, rest, found := strings.Cut(text, closeThink)
			if found {
				t.state = beforeText
			} else if i := strings.LastIndexByte(thought, '<'); i >= 0 && strings.HasPrefix(closeThink, thought[i:]) {
				thought, t.held = thought[:i], thought[i:]
			}
			if text = rest; thought != "" {
				t.think(thought)
			}
		default:
			t.say(text)
			return
		}
	}
}

// end lets go of what only looked like the start of a tag.
func (t *thinkTags) end() {
	if t.held != "" && t.state == inThinking {
		t.think(t.held)
	} else if t.held != "" {
		t.say(t.held)
	}
}
