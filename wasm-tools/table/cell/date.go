package cell

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
)

// date gives a Value of kind Text for what is no date. A time without a zone is in UTC.
func (s *Style) date(text string) (Value, error) {
	none := Value{Kind: Text}
	if len(text) > 48 || firstDigit(text) < 0 {
		return none, nil
	}
	if text = cutWeekday(text); !startsLikeDate(text) {
		return none, nil
	}
	if month, ok := namedMonth(text); ok {
		return month, nil
	}
	text = westernTime(text)
	days := int64(1)
	if strings.Contains(text, ":") {
		days = 0
	}
	text, clock, ok := cutClock(text)
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-/., 年月日号", r) })
	if !ok || len(parts) != 3 {
		return none, nil
	}
	a, b, c := parts[0], parts[1], parts[2]
	var day time.Time
	switch {
	case len(a) == 4 && allDigits(a):
		day, ok = calendar(a, b, c)
	case len(c) == 2 && strings.Contains(text, ".") && a[0] != '0' && len(a+b) < 4:
		ok = false // 1.2.10 is a version
	default:
		var err error
		if day, ok, err = s.yearLast(a, b, c); err != nil {
			return none, err
		}
	}
	if !ok {
		return none, nil
	}
	return Value{Kind: Date, Number: Whole(day.Add(clock).Unix()), Days: days}, nil
}

// namedMonth reads 2024年1月, January 2024, and Excel's Jan-24.
func namedMonth(text string) (Value, bool) {
	if strings.Contains(text, "年") {
		start, err := time.Parse("2006年1月", strings.TrimSuffix(strings.ReplaceAll(text, " ", ""), "份"))
		return span(start, 1), err == nil
	}
	gap := strings.IndexAny(text, " -")
	if gap < 0 || !isLetter(text[0]) || text[gap] == ' ' && len(text)-gap != len(" 2024") { // Jan 24 is a day
		return Value{}, false
	}
	start, ok := calendar(text[gap+1:], text[:gap], "1")
	return span(start, 1), ok
}

// Period reads 2024 or 2024-01 as a date. A cell with such a text may as well be a number or a code,
// so this is for a text that is held against a date.
func Period(text string) (Value, bool) {
	if start, err := time.Parse("2006", text); err == nil {
		return span(start, 12), true
	}
	start, err := time.Parse("2006-01", text)
	return span(start, 1), err == nil
}

func span(start time.Time, months int) Value {
	return Value{Kind: Date, Number: Whole(start.Unix()), Days: int64(start.AddDate(0, months, 0).Sub(start) / (24 * time.Hour))}
}

// StartsWithMonth reports whether the first word of text is the name of a month.
func StartsWithMonth(text string) bool {
	text = text[:min(len(text), len("September "))]
	if end := strings.IndexAny(text, " -./"); end >= 0 {
		text = text[:end]
	}
	return len(text) >= 3 && monthOf(text) != 0
}

// cutWeekday drops the Friday of Friday, February 2, 2024.
func cutWeekday(text string) string {
	if !isLetter(text[0]) {
		return text
	}
	word, rest, _ := strings.Cut(text, " ")
	word = strings.TrimSuffix(word, ",")
	for day := time.Sunday; day <= time.Saturday && rest != ""; day++ {
		if abbreviates(word, day.String()) {
			return rest
		}
	}
	return text
}

func abbreviates(text, name string) bool {
	return len(text) >= 3 && len(text) <= len(name) && text[0]|' ' == name[0]|' ' && strings.EqualFold(name[:len(text)], text)
}

var chineseClock = strings.NewReplacer("时", ":", "分", ":", "秒", "")

// westernTime drops a weekday such as 星期日, and writes 下午2时30分 as 2:30 PM.
func westernTime(text string) string {
	if isPlain(text) {
		return text
	}
	for _, week := range [...]string{"星期", "周"} {
		if before, after, found := strings.Cut(text, week); found && strings.IndexAny(after, "一二三四五六日天") == 0 {
			text = before + after[len("日"):]
		}
	}
	if strings.Contains(text, "时") {
		text = strings.TrimSuffix(chineseClock.Replace(text), ":")
	}
	for _, half := range [...][2]string{{"上午", " AM"}, {"下午", " PM"}} {
		if before, after, found := strings.Cut(text, half[0]); found {
			text = before + " " + strings.TrimSpace(after) + half[1]
		}
	}
	return text
}

// startsLikeDate spares most codes and sentences the work of being read as a date.
func startsLikeDate(text string) bool {
	return !isLetter(text[0]) || len(text) > 3 && !isDigit(rune(text[1])) && monthOf(text[:3]) != 0
}

func (s *Style) yearLast(a, b, year string) (time.Time, bool, error) {
	dmy, dmyFits := calendar(year, b, a)
	mdy, mdyFits := calendar(year, a, b)
	order := s.order
	switch {
	case !dmyFits && !mdyFits:
		return time.Time{}, false, nil
	case dmy.Equal(mdy):
	case !mdyFits:
		order = dayFirst
	case !dmyFits:
		order = monthFirst
	case order == "":
		return time.Time{}, false, fmt.Errorf("%w: set date_order to %q if it means %s, or to %q if it means %s",
			ErrAmbiguous, dayFirst, dmy.Format(time.DateOnly), monthFirst, mdy.Format(time.DateOnly))
	}
	// A month's name says nothing of how the column orders digits.
	if allDigits(a+b) && !learn(&s.order, order) {
		return time.Time{}, false, fmt.Errorf("does not fit the order %q of the other dates: write them all one way", s.order)
	}
	if order == monthFirst {
		return mdy, true, nil
	}
	return dmy, true, nil
}

func calendar(year, month, day string) (time.Time, bool) {
	y, _ := strconv.Atoi(year)
	d, _ := strconv.Atoi(day)
	if !allDigits(year+day) || len(day) > 2 || len(year) != 2 && len(year) != 4 {
		return time.Time{}, false
	}
	if len(year) == 2 {
		y = 1969 + (y+31)%100 // 1969 to 2068, as in POSIX
	}
	m := monthOf(month)
	date := time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
	if date.Month() != m || date.Day() != d {
		return time.Time{}, false
	}
	return date, true
}

// monthOf gives 0 for what is no month.
func monthOf(text string) time.Month {
	if len(text) <= 2 && allDigits(text) {
		n, _ := strconv.Atoi(text)
		return time.Month(n)
	}
	for m := time.January; m <= time.December; m++ {
		if abbreviates(text, m.String()) {
			return m
		}
	}
	return 0
}

// cutClock splits off a time of day, if there is one, as the time since midnight in UTC.
func cutClock(text string) (date string, clock time.Duration, ok bool) {
	before, _, ok := strings.Cut(text, ":")
	if !ok {
		return text, 0, true
	}
	date = strings.TrimRightFunc(before, unicode.IsDigit)
	for _, layout := range [...]string{"15:04:05", "15:04:05Z07:00", "15:04", "15:04Z07:00", "3:04:05 PM", "3:04 PM", "3:04:05PM", "3:04PM"} {
		if t, err := time.Parse(layout, strings.ToUpper(text[len(date):])); err == nil {
			return strings.TrimRight(date, "T ,"), t.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)), true
		}
	}
	return "", 0, false
}
