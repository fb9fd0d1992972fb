package memory

import (
	"testing"
	"time"
)

var beijing = time.Date(2030, 3, 4, 22, 30, 0, 0, time.FixedZone("", 8*3600))

func TestDueIsReadAsPeopleWriteItOrRefused(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2030-03-05 14:30": {
			"2030-03-05 14:30", "2030/3/5 2:30 pm", "2030-03-05T14:30", "2030-03-05t06:30:00z", "2030-03-05T07:30+01:00", "2030年3月5日14：30",
			"5 march 2030, 14:30", "Mar 5, 2030 at 2:30PM", " Tomorrow  at 14:30", "in 16h", "16 hours", "in 960 min",
		},
		"2030-03-05 09:00": {"2030-03-05", "2030.3.5", "tomorrow", "tomorrow 9am", "2030年3月5日"},
		"2030-03-18 22:30": {"in 2 weeks", "14d"},
		"refused":          {"03/05/2030", "2030-02-30", "soon", "in -2h", "in 2", "in 99999999999 days", "0001-01-01", "14:30"},
	} {
		for _, text := range spellings {
			due, err := parseDue(text, beijing)
			if got := due.In(beijing.Location()).Format(minutes); (err != nil) != (want == "refused") || err == nil && got != want {
				t.Errorf("%q gave %s, %v", text, got, err)
			}
		}
	}
}

func FuzzDueCanBeStoredAndWrittenAgain(f *testing.F) {
	for _, seed := range []string{"2030-03-05 14:30", "tomorrow 9am", "in 2562047h"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if due, err := parseDue(text, beijing); err == nil && !due.IsZero() {
			if again, err := parseDue(due.In(beijing.Location()).Format(time.RFC3339), beijing); err != nil || !again.Equal(due) {
				t.Errorf("%q gave %s, and that %s, %v", text, due, again, err)
			}
		}
	})
}
