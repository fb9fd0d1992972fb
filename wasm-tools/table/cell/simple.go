package cell

import "time"

// simple is the fast path, for what large files hold: 2024-01-31, 12, and -12.50 in
// a column that is known to have a decimal point.
func (s *Style) simple(text string) (Value, bool) {
	if len(text) == len(time.DateOnly) && text[4] == '-' && text[7] == '-' {
		day, ok := calendar(text[:4], text[5:7], text[8:])
		return Value{Kind: Date, Text: text, Number: Whole(day.Unix()), Days: 1}, ok
	}
	amount, ok := small(text, s.mark == ".")
	return Value{Kind: Number, Text: text, Number: amount}, ok
}

// small reads digits, with an optional minus and point, if they fit a count of millionths.
func small(text string, allowPoint bool) (Amount, bool) {
	start, scale := 0, int64(perUnit)
	if len(text) > 1 && text[0] == '-' {
		start, scale = 1, -scale
	}
	digits, pointed := int64(0), false
	for i := start; i < len(text); i++ {
		switch b := text[i]; {
		case b-'0' <= 9 && !pointed && digits < maxSmall/perUnit/10:
			digits = digits*10 + int64(b-'0')
		case b-'0' <= 9 && pointed && scale/10 != 0:
			digits, scale = digits*10+int64(b-'0'), scale/10
		case b == '.' && allowPoint && !pointed && start < i && i < len(text)-1:
			pointed = true
		default:
			return Amount{}, false
		}
	}
	return Amount{millionths: digits * scale}, text != "" && len(text) <= maxNumberLength
}
