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

func TestOnlyAPlainCorrectionDisplacesAFact(t *testing.T) {
	for _, c := range []struct {
		old, later, question string
		restates             bool
	}{
		{"Please note that my phone number is 555-0101.", "My phone number is now 555-0199.", "What is my number?", true},
		{"The meeting with Priya is on Monday", "Actually the meeting with Priya was moved to Tuesday", "When do I meet Priya?", true},
		{"我的狗叫旺财", "更正：我的狗叫来福", "我的狗叫什么？", true},
		{"Ada likes tea", "Ada likes coffee", "What does Ada like?", false},
		{"Tom is allergic to peanuts", "Turns out Tom is allergic to shellfish", "What is Tom allergic to?", false},
		{"Tom is allergic to peanuts", "Tom is now allergic to shellfish", "What is Tom allergic to?", false},
		{"I have a cat called Milo", "I have a new cat called Luna", "What is my cat called?", false},
		{"小明对花生过敏", "小明换季对海鲜过敏", "小明对什么过敏？", false},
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

func TestOnlyTheSentencesThatQuoteATextAreRedacted(t *testing.T) {
	for _, c := range [][3]string{
		{"Hello. My  PASSWORD is hunter2!\nThe cat is Miso.", "hunter2", "Hello. The cat is Miso."},
		{"好的。我叫王明。合同签了。", "我叫王明。", "好的。合同签了。"},
		{"One thing. And another. A third.", "one thing. and another", "A third."},
		{"明天叫王总把合同签了", "我叫王明", "明天叫王总把合同签了"},
		{"My blood type is AB", "My blood type is A", "My blood type is AB"},
		{"Wei no longer works at Acme", "Wei works at Acme", "Wei no longer works at Acme"},
	} {
		if rest, quotes := Redact(c[0], c[1]); rest != c[2] || quotes != (c[0] != c[2]) {
			t.Errorf("%q gave %q, %t", c, rest, quotes)
		}
	}
}

func TestSentenceThatOnlySharesAWordWithACorrectedNoteStays(t *testing.T) {
	for _, c := range [][3]string{
		{"Acme's contact is Bob. Acme pays in 30 days.", "Acme's contact is Bob", "Acme pays in 30 days."},
		{"华为的联系人是老王。华为三十天付款。", "华为的联系人是老王", "华为三十天付款。"},
		{"Who is Acme's contact? It is Bob. I like tea.", "Acme's contact is Bob", "I like tea."},
		{"Acme's contact is Bob. Bolt pays in 30 days. I like tea.", "Acme's contact is Bob\nBolt pays in 30 days", "I like tea."},
		{"The door code is 4821. Give 4821 to the plumber on Monday. I like tea.", "The door code is 4821", "I like tea."},
		{
			"Acme's billing contact in Berlin is Bob Smith. For the new flat near the station the landlord is Joe. I like tea.",
			"Acme's billing contact in Berlin is Bob Smith\nThe landlord is Joe", "I like tea.",
		},
	} {
		if rest := Unstruck(c[0], Strike(nil, c[0], c[1])); rest != c[2] {
			t.Errorf("%q gave %q", c, rest)
		}
	}
}
