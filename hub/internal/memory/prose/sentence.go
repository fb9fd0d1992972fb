package prose

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/words"
)

// sentences cuts a text after each line and each full stop. The libraries that follow Unicode's rules take quadratic time for a run of spaces.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for at, r := range text {
			end := at + utf8.RuneLen(r)
			if strings.ContainsRune("\n。！？", r) || r == ' ' && at > 0 && strings.IndexByte(".!?", text[at-1]) >= 0 {
				if !yield(text[start:end]) {
					return
				}
				start = end
			}
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

// Nearest gives the sentence of a text that has most of some words.
func Nearest(text string, wanted Words) (nearest string) {
	most := -1
	for sentence := range sentences(text) {
		if shared := WordsOf(sentence).Shared(wanted); shared > most {
			most, nearest = shared, sentence
		}
	}
	return nearest
}

// Asks reports whether a text is one question, and so states nothing. "Sorry, it is Thursday, can you fix that?" is more.
func Asks(text string) bool {
	if text = strings.TrimSpace(text); !strings.HasSuffix(text, "?") && !strings.HasSuffix(text, "？") && !strings.HasSuffix(text, "吗") {
		return false
	}
	for first := range sentences(text) {
		if first != text {
			return false
		}
	}
	clause := strings.LastIndexAny(text, ",，")
	return clause < 0 || !cued(text[:clause], corrections, revisions, retractions)
}

// Plain is the same for names and texts that count as one: those that differ only in case, spacing and a last full stop.
func Plain(text string) string {
	return strings.TrimRight(words.OneLine(strings.ToLower(text)), ".!。！")
}

// Redact gives a text without the sentences that quote another, and reports whether any do.
func Redact(text, quoted string) (rest string, quotes bool) {
	if quoted = Plain(quoted); !has(Plain(text), quoted) {
		return text, false
	}
	var kept strings.Builder
	for sentence := range sentences(text) {
		if plain := Plain(sentence); !has(plain, quoted) && (len(quoted) > 4<<10 || !has(quoted, plain)) {
			kept.WriteString(sentence)
		}
	}
	if has(Plain(kept.String()), quoted) {
		return "", true
	}
	return strings.TrimSpace(kept.String()), true
}

// has reports whether a part stands in a text, and not just inside a longer word.
func has(text, part string) bool {
	joined := func(a, b byte) bool { return isWordByte(a) && isWordByte(b) }
	for from := 0; part != ""; {
		at := strings.Index(text[from:], part)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(part)
		if (start == 0 || !joined(text[start-1], part[0])) && (end == len(text) || !joined(text[end-1], text[end])) {
			return true
		}
		from = end
	}
	return false
}

func isWordByte(b byte) bool { return 'a' <= b && b <= 'z' || '0' <= b && b <= '9' }
