package cell

import (
	"cmp"
	"fmt"
	"strings"
)

// Style is how one column writes numbers and dates. The zero Style knows
// nothing, and learns from each cell that has only one reading.
type Style struct {
	mark  string // the decimal mark
	order string // dayFirst or monthFirst
}

// NewStyle gives the Style that the settings decimal and date_order fix. Either may be empty.
func NewStyle(mark, order string) (Style, error) {
	if mark != "" && mark != "." && mark != "," {
		return Style{}, fmt.Errorf(`decimal is %q: use "." or ","`, mark)
	}
	if order != "" && order != dayFirst && order != monthFirst {
		return Style{}, fmt.Errorf("date_order is %q: use %q or %q", order, dayFirst, monthFirst)
	}
	return Style{mark, order}, nil
}

// Read reads a cell. It fails when the cell is ambiguous or contradicts the Style.
func (s *Style) Read(text string) (Value, error) {
	if value, ok := s.simple(text); ok {
		return value, nil
	}
	plain := strings.TrimSpace(narrow(text))
	if IsMissing(plain) {
		return Value{Kind: Missing, Text: text}, nil
	}
	value, err := s.number(plain)
	if err == nil && value.Kind == Text {
		value, err = s.date(plain)
	}
	if err != nil {
		return Value{}, fmt.Errorf("%s %w", Quote(text), err)
	}
	if value.Text = text; value.Kind == Text {
		value.folded = Fold(text)
	}
	return value, nil
}

// Literal reads a JSON number, which means the same in every Style.
func Literal(text string) Value {
	style := Style{mark: "."}
	value, err := style.Read(text)
	if err != nil {
		return Value{Kind: Text, Text: text, folded: Fold(text)}
	}
	return value
}

// IsFigure reports whether text is a number or a date in some Style.
func IsFigure(text string) bool {
	value, err := new(Style).Read(text)
	return err != nil || value.Kind < Text
}

// Readings gives roughly what a number is in a column with a decimal point, and in one with a decimal comma.
// They are the same unless it is ambiguous.
func Readings(text string) (number [2]float64, ok bool) {
	if amount, ok := small(text, len(text) < 4 || text[len(text)-4] != '.'); ok {
		return [2]float64{amount.float(), amount.float()}, true
	}
	if firstDigit(text) < 0 {
		return number, false
	}
	text = strings.TrimSpace(narrow(text))
	for i, mark := range [...]string{".", ","} {
		value, err := (&Style{mark: mark}).number(text)
		switch {
		case err != nil: // it shows the other mark
		case value.Kind != Number:
			return number, false
		case ok:
			number[i] = value.Number.float()
		default:
			number, ok = [2]float64{value.Number.float(), value.Number.float()}, true
		}
	}
	return number, ok
}

// IsMissing reports whether text is empty or a placeholder, such as n/a or the $ - of an accountant's format.
func IsMissing(text string) bool {
	if sign, dashed := strings.CutSuffix(text, "-"); dashed && Currency(strings.TrimSpace(sign)) != "" {
		return true
	}
	if len(text) > len("null") {
		return false
	}
	switch strings.ToLower(text) {
	case "", "-", "--", "—", "n/a", "#n/a", "null", "nan":
		return true
	}
	return false
}

// learn records what a cell shows of one convention, and reports whether that fits what is known.
func learn(known *string, shown string) bool {
	*known = cmp.Or(*known, shown)
	return shown == "" || shown == *known
}
