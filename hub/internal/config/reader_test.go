package config

import (
	"os"
	"testing"
	"time"
)

func TestEditOfTheSameSizeIsNeverMissed(t *testing.T) {
	const file = "agents/a.yaml"
	for name, age := range map[string]time.Duration{"in the same tick of the file system's clock": 0, "of an old file": time.Hour} {
		home, r, date := newHome(t), new(reader), time.Now().Add(-age)
		for _, text := range []string{"system_prompt: one", "system_prompt: two"} {
			write(t, home, file, text)
			if err := os.Chtimes(home.Path(file), date, date); err != nil {
				t.Fatal(err)
			}
			if got := r.read(home)[file].text; got != text || r.read(home)[file].text != text {
				t.Errorf("%s: got %q, not %q", name, got, text)
			}
			date = date.Add(age / 2)
		}
	}
}
