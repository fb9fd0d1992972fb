package prose

import (
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/hubbub/hubbub/hub/internal/search"
)

// The flag -rapid.seed tries another.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestOnlyACertainCorrectionDisplacesAFact(t *testing.T) {
	for _, c := range []struct {
		old, later, question string
		restates             bool
	}{
		{"Please note that my phone number is 555-0101.", "My phone number is now 555-0199.", "What is my number?", true},
		{"The meeting with Priya is on Monday", "Actually the meeting with Priya was moved to Tuesday", "When do I meet Priya?", true},
		{"我的狗叫旺财", "更正：我的狗叫来福", "我的狗叫什么？", true},
		{"Ada likes tea", "Ada likes coffee", "What does Ada like?", false},
		{"Ada speaks French", "Ada now speaks German too", "What does Ada speak?", false},
		{"My sister lives in Berlin", "Actually my brother lives in Berlin", "Who lives in Berlin?", false},
		{"Project Falcon's budget is 500", "Correction: project Falcon's deadline is June", "Tell me about project Falcon", false},
		{"My dog is Rex", "Actually my dog is sick", "What is my dog called?", false},
		{"The old office is in Leeds", "The new office is in Leeds", "Where is the old office?", false},
		{"Our flight is on Monday", "Has our flight on Monday changed?", "When is the flight?", false},
		{"The wifi password is abc. The door code is 12.", "The wifi password is now xyz.", "What is the wifi password?", false},
	} {
		if Restates(c.later, c.old, c.question) != c.restates {
			t.Errorf("%+v is judged wrongly", c)
		}
	}
}

func TestExcerptIsShortWholeTextAndHasTheRareWord(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"roof ", "the gutter. ", "屋顶", "。", "\n", "é", strings.Repeat("x", 90)}), 0, 400)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "before"), "") + "\nokapi\n" + strings.Join(pieces.Draw(t, "after"), "")
		size := rapid.IntRange(100, 900).Draw(t, "size")
		got := Excerpt(text, search.Terms("Where is the okapi?"), size)
		if len(got) > size+len(gap) || !utf8.ValidString(got) || !strings.Contains(got, "okapi") {
			t.Fatalf("got %q", got)
		}
		for passage := range strings.SplitSeq(got, "…") {
			if !strings.Contains(text, strings.TrimSpace(passage)) {
				t.Fatalf("%q is made up", passage)
			}
		}
	})
}
