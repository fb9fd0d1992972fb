package memory

import (
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/words"
)

var (
	// No layout has the day or the month first as a number, since 03/04 means two dates.
	dates  = []string{"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"}
	clocks = []string{"15:04", "15:04:05", "3:04PM", "3PM"}
)

// parseDue reads a time in the zone of now. A date alone means nine in the morning, and no text no time.
func parseDue(written string, now time.Time) (time.Time, error) {
	text := strings.NewReplacer(",", " ", " AT ", " ", " AM", "AM", " PM", "PM", "日", "日 ", "：", ":").Replace(strings.ToUpper(words.OneLine(written)))
	text = words.OneLine(text)
	if text == "" {
		return time.Time{}, nil
	} else if wait := new(config.Duration); wait.UnmarshalText([]byte(strings.TrimPrefix(text, "IN "))) == nil {
		return now.Add(time.Duration(*wait)).Truncate(time.Second).UTC(), nil
	}
	for word, days := range map[string]int{"TODAY": 0, "TOMORROW": 1} {
		if clock, ok := strings.CutPrefix(text, word); ok {
			text = now.AddDate(0, 0, days).Format(time.DateOnly) + clock
		}
	}
	layouts := []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"}
	for _, date := range dates {
		for _, clock := range clocks {
			layouts = append(layouts, date+" "+clock)
		}
	}
	for _, whole := range []string{text, text + " 9:00"} {
		for _, layout := range layouts {
			if due, err := time.ParseInLocation(layout, whole, now.Location()); err == nil && due.In(now.Location()).Year()/1000 == 2 {
				return due.Truncate(time.Second).UTC(), nil
			}
		}
	}
	return time.Time{}, refusal.Invalid.Errorf("%.60q is not a time that is due; write the year first, as in %q, or \"tomorrow 9:00\" or \"in 2h\"", written, now.Format("2006-01-02 15:04"))
}
