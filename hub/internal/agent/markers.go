package agent

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hubbub/hubbub/protocol/contract"
)

// marker matches one whole marker, with the emphasis that opens it.
var marker = regexp.MustCompile(`(?i)([*_` + "`" + `]*)\[[*_ ]*(proposal|decision|handoff|close)[*_ ]*\]`)

// The brackets in which a model may write a handoff's marker.
const openers, closers = "[［【", "]］】"

// hasOpener is strings.ContainsAny for the openers, which would decode each character of every token.
func hasOpener(text string) bool {
	return strings.Contains(text, "[") || strings.Contains(text, "［") || strings.Contains(text, "【")
}

// markers takes the type markers off both ends of a model's reply as it
// streams. It holds back only what could still turn out to be part of one:
// spaces, emphasis, and brackets that so far spell a type.
type markers struct {
	say func(string)
	// found is told each marker, and whether it came before all text.
	found func(messageType string, leading bool)

	started bool   // text has been said
	held    []byte // since the last rune of plain text
	open    bool   // held ends inside brackets,
	word    string // which hold these letters
	marked  bool   // held has a whole marker
}

func (m *markers) write(text string) {
	if m.started && len(m.held) == 0 && !hasOpener(text) { // The usual case: only its end can matter.
		plain := strings.TrimRightFunc(text, isFiller)
		if m.held = append(m.held, text[len(plain):]...); plain != "" {
			m.say(plain)
		}
		return
	}
	plain := make([]byte, 0, len(m.held)+len(text))
	for _, r := range text {
		if m.holds(r) {
			m.held = utf8.AppendRune(m.held, r)
			continue
		}
		if !m.started {
			m.held = []byte(strings.TrimLeftFunc(m.strip(true), unicode.IsSpace))
		}
		plain = append(plain, m.held...)
		m.started, m.held, m.open, m.marked = true, m.held[:0], false, false
		if m.holds(r) { // It ended one bracket by opening another.
			m.held = utf8.AppendRune(m.held, r)
		} else {
			plain = utf8.AppendRune(plain, r)
		}
	}
	if len(plain) > 0 {
		m.say(string(plain))
	}
}

func isFiller(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("*_`#", r) }

// holds reports whether r could be part of a run of markers, and notes how far it gets.
func (m *markers) holds(r rune) bool {
	switch {
	case !m.open && strings.ContainsRune(openers, r):
		m.open, m.word = true, ""
		return true
	case !m.open && !m.started:
		return !unicode.IsLetter(r) && !unicode.IsNumber(r)
	case !m.open:
		return isFiller(r) || m.marked && strings.ContainsRune(":：.。!", r)
	case strings.ContainsRune(closers, r) && slices.Contains(types[1:], m.word):
		m.open, m.marked = false, true
		return true
	case strings.ContainsRune("*_ -", r):
		return true
	}
	// However a handoff is misspelled from here on, what follows is meant for the person.
	if m.word += string(unicode.ToLower(r)); m.word == contract.TypeHandoff && !m.started {
		m.found(contract.TypeHandoff, true)
	}
	return slices.ContainsFunc(types[1:], func(name string) bool { return strings.HasPrefix(name, m.word) })
}

// end lets go of the rest, less its markers.
func (m *markers) end() {
	rest := strings.TrimRightFunc(m.strip(!m.started), unicode.IsSpace)
	if !m.started {
		rest = strings.TrimSpace(rest)
	}
	if rest != "" {
		m.say(rest)
	}
}

// strip reports the markers in what is held, and gives what is left without them.
func (m *markers) strip(leading bool) string {
	punctuation := ":： \t"
	if !leading { // After a leading marker, a point may start a number.
		punctuation += ".。!"
	}
	var kept strings.Builder
	rest := string(m.held)
	for at := marker.FindStringSubmatchIndex(rest); at != nil; at = marker.FindStringSubmatchIndex(rest) {
		m.found(strings.ToLower(rest[at[4]:at[5]]), leading)
		emphasis := rest[at[2]:at[3]]
		kept.WriteString(strings.TrimRight(rest[:at[0]], "# "))
		after := strings.TrimLeft(rest[at[1]:], punctuation)
		if closed, ok := strings.CutPrefix(after, emphasis); ok {
			rest = strings.TrimLeft(closed, punctuation)
		} else { // The emphasis belongs to the text beside the marker.
			kept.WriteString(emphasis)
			rest = after
		}
	}
	return kept.String() + rest
}
