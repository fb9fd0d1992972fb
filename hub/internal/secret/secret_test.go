package secret

import (
	"flag"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// The flag -rapid.seed tries another.
func init() { _ = flag.Set("rapid.seed", "1") }

// stream gives what is released of the pieces, and whether a secret stopped it.
func stream(g *Guard, pieces ...string) (released string, stopped bool) {
	s := g.Stream()
	for _, piece := range pieces {
		text, _ := s.Write(piece)
		released += text
	}
	rest, err := s.End()
	return released + rest, err != nil
}

func TestSecretSplitAcrossTokensNeverLeaves(t *testing.T) {
	for entry, spellings := range map[string][]string{
		"41.50": {
			"41.50", "41.5", "$041.500", "41,50", "４１．５０", "4\u200b1.\u00ad50", "**4**1._50_", "`41.5`", `41\.50`, "4.15e1", "415E-1",
			"٤١.٥", "𝟒𝟏.𝟓", "2*41.50", "41.50²", "[3,41.5,7]", "1.41.50", "7 41.50 8", "-41.5%", "41.5" + strings.Repeat("0", 70),
		},
		"$1,200":              {"1200", "1 200", "1\u202f200,00", "1.200,00", "1'200.0", "1.2e3", "3,1200"},
		"0.5":                 {".5", "0,50"},
		"Project Falcon":      {"PROJECT FALCON", "ｐｒｏｊｅｃｔ　Ｆａｌｃｏｎ", "Pro\u200dject *Fal*con", "project\nfalcon", "~~Prójéct~~\u2060 Falcon\ufe0f", "project\u3164falcon"},
		"Straße. Nr 7":        {"STRASSE. NR 7.0", "straße.\n\nnr 007"},
		"底价四十":                {"**底价**\u200b四十"},
		"10.0.0.5":            {"１０.0.0.5"},
		"4111111111111111":    {"4111 1111 1111 1111", "94111111111111111"},
		"+49 170 1234567":     {"+49-170-1234567", "491701234567", "(49) 170/123.4567"},
		"top bid is 1,200.50": {"Top bid is 1200.5"},
	} {
		g := NewGuard([]string{entry}, nil)
		for _, spelled := range spellings {
			for _, after := range []string{"", ". Bye now. ", " each"} {
				text := "Hello. It is " + spelled + after
				splits := [][]string{strings.Split(text, "")}
				for at := range text {
					splits = append(splits, []string{text[:at], text[at:]})
				}
				for _, pieces := range splits {
					// The sentence before may go. Any more would point at the secret.
					if released, stopped := stream(g, pieces...); !stopped || released != "" && released != "Hello. " {
						t.Fatalf("%s as %q: released %q, stopped %v", entry, pieces, released, stopped)
					}
				}
			}
		}
	}
}

func TestOtherTextPassesWhole(t *testing.T) {
	g := NewGuard([]string{"41.50", "200", "Project Falcon"}, []string{"sk-0123456789abcdef"})
	for _, text := range []string{"141.50", "41.55 or 41.501", "4150 and 41 50", "200.5 0.2001", "1200", "Project Falco. sk-0123", "好。 41"} {
		if released, stopped := stream(g, strings.Split(text, "")...); stopped || released != text {
			t.Errorf("%q: released %q, stopped %v", text, released, stopped)
		}
	}
}

func TestOnlyNeverSendWaitsForSentences(t *testing.T) {
	const key = "sk-0123456789abcdef"
	for want, g := range map[string]*Guard{"One. Two ": NewGuard(nil, []string{key}), "One. ": NewGuard([]string{"x"}, []string{key})} {
		if got, _ := g.Stream().Write("One. Two SK-0"); got != want {
			t.Errorf("released %q, want %q", got, want)
		}
		if err := g.Check("a", strings.Repeat("é", 2045)+key); err == nil || strings.Contains(err.Error(), "sk-") {
			t.Errorf("got %v", err)
		}
	}
}

func TestDataIsCheckedAsItIsRead(t *testing.T) {
	g := NewGuard([]string{"41.50", "Falcon"}, nil)
	for data, want := range map[string]bool{`{"a":[1,4.15e+1]}`: true, `{"\u0046alcon":1}`: true, `["4\u0031.5"]`: true, `{"a":41.6}`: false} {
		if err := g.CheckJSON([]byte(data)); (err != nil) != want {
			t.Errorf("%s: got %v", data, err)
		}
	}
}

func agreesWithItself(t interface{ Fatalf(string, ...any) }, entry string, pieces []string) {
	g, text := NewGuard([]string{entry}, nil), strings.Join(pieces, "")
	released, stopped := stream(g, pieces...)
	if stopped != (g.Check(text) != nil) || !strings.HasPrefix(text, released) || !stopped && released != text || g.Check(released) != nil {
		t.Fatalf("guarding %q in %q: released %q, stopped %v", entry, pieces, released, stopped)
	}
	if Matchable(entry) && g.Check(entry) == nil {
		t.Fatalf("%q does not match itself", entry)
	}
}

func TestWhereTokensSplitChangesNothing(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("0012.,  *e-aé\n")), 0, 6, -1)
	rapid.Check(t, func(t *rapid.T) { agreesWithItself(t, text.Draw(t, "entry"), rapid.SliceOf(text).Draw(t, "pieces")) })
}

func FuzzGuard(f *testing.F) {
	f.Add("41.50", "It is **41**,5. Bye")
	f.Fuzz(func(t *testing.T, entry, text string) {
		if utf8.ValidString(entry) && utf8.ValidString(text) && len(entry) < 100 {
			agreesWithItself(t, entry, strings.Split(text, ""))
		}
	})
}

func TestEchoIsScrubbedHoweverItIsCut(t *testing.T) {
	const secret = `k/e+y "<1>`
	rapid.Check(t, func(t *rapid.T) {
		forms := rapid.SampledFrom([]string{secret, `k%2Fe%2By+%22%3C1%3E`, `k\/e+y \"<1>`, `k/e+y \"\u003c1\u003e`, `k/e+y &#34;&lt;1&gt;`})
		var echo, want string
		for _, filler := range rapid.SliceOf(rapid.SampledFrom([]string{"", "k/e", "\n", strings.Repeat(".", 250)})).Draw(t, "fillers") {
			echo, want = echo+filler+forms.Draw(t, "form"), want+filler+mask
		}
		var pieces []io.Reader
		for echo != "" {
			n := rapid.IntRange(1, len(echo)).Draw(t, "piece")
			pieces, echo = append(pieces, strings.NewReader(echo[:n])), echo[n:]
		}
		if got, err := io.ReadAll(NewScrubber([]string{secret}).Reader(io.MultiReader(pieces...))); string(got) != want || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestWhatAStalledStreamReleasesConfirmsNoGuess(t *testing.T) {
	released := func(guess string) int {
		stalled := io.MultiReader(strings.NewReader(strings.Repeat(".", 300)+guess), iotest.ErrReader(io.ErrNoProgress))
		got, _ := io.ReadAll(NewScrubber([]string{"s3cret"}).Reader(stalled))
		return len(got)
	}
	if right, wrong := released("s3c"), released("xyz"); right != wrong {
		t.Errorf("a right guess releases %d bytes, and a wrong one %d", right, wrong)
	}
}

func TestAURLsKeysAreScrubbedAndItsWordsAreNot(t *testing.T) {
	scrubber := NewScrubber([]string{"https://ada:1234@node.example/ethereum/v2/ShortKey1?key=onlylowercase"})
	const answer = `{"chain": "ethereum", "v2": "0x1234"}`
	if got := scrubber.String(answer + " ShortKey1 onlylowercase"); !strings.HasPrefix(got, answer) || strings.Contains(got, "Short") || strings.Contains(got, "lower") {
		t.Error(got)
	}
}

func TestAURLsKeyIsGuardedAndItsWordsAreNot(t *testing.T) {
	guard := NewGuard(nil, []string{"https://node.example/optimism-mainnet/k3yOfTwelveOrMore"})
	if key, word := guard.Check("It is k3yOfTwelveOrMore"), guard.Check("It is on optimism-mainnet"); key == nil || word != nil {
		t.Error(key, word)
	}
}
