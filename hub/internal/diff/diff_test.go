package diff

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The flag -rapid.seed tries another.
func init() { _ = flag.Set("rapid.seed", "1") }

type failer interface{ Fatalf(string, ...any) }

// patcher gives a check that the real patch turns old into new, with every hunk where it says it is.
func patcher(t *testing.T) func(t failer, old, new string) {
	program, err := exec.LookPath("patch")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI lacks patch")
	} else if err != nil {
		t.Skip("needs GNU patch")
	}
	dir := t.TempDir()
	return func(t failer, old, new string) {
		diff, file := Unified("doc", "doc", old, new), filepath.Join(dir, "doc")
		if err := os.WriteFile(file, []byte(old), 0o600); err != nil {
			t.Fatalf("%v", err)
		}
		patch := exec.Command(program)
		patch.Dir, patch.Stdin = dir, strings.NewReader(diff)
		said, err := patch.CombinedOutput()
		if got, _ := os.ReadFile(file); err != nil || string(got) != new || strings.Contains(string(said), "Hunk") {
			t.Fatalf("patch said %q (%v) and made %.300q of %.300q", said, err, got, diff)
		}
	}
}

var awkward = []string{
	"a\n", "a\n", "a\n", "b\n", "\n", "a\r\n", "\r\n", "\r", "a", " \n", "\t\n", "\x00\n", "\xff\n", "用户服务\n",
	"--- doc\n", "+++ doc\n", "-- doc\r\n", "@@ -1 +1 @@\n", "\\ No newline at end of file\n", "-\n", "+\n", "diff --git a b\n",
}

func TestPatchGivesTheNewTextFromAShortestDiff(t *testing.T) {
	check := patcher(t)
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.SampledFrom(awkward[:rapid.IntRange(4, len(awkward)).Draw(t, "kinds")])
		lines := rapid.SliceOfN(line, rapid.SampledFrom([]int{0, 40}).Draw(t, "least"), 80).Draw(t, "old")
		old := strings.Join(lines, "")
		for range rapid.IntRange(1, 5).Draw(t, "edits") {
			from := rapid.IntRange(0, len(lines)).Draw(t, "from")
			to := min(from+rapid.IntRange(0, 4).Draw(t, "removed"), len(lines))
			lines = slices.Replace(lines, from, to, rapid.SliceOfN(line, 0, 4).Draw(t, "added")...)
		}
		new := strings.Join(lines, "")
		if rapid.Bool().Draw(t, "cut old") {
			old = strings.TrimSuffix(old, "\n")
		}
		if rapid.Bool().Draw(t, "cut new") {
			new = strings.TrimSuffix(new, "\n")
		}
		check(t, old, new)
		checkShortest(t, old, new)
	})
}

func TestPatchHandlesEveryPairOfEndings(t *testing.T) {
	check, texts := patcher(t), []string{"", "\n", "a", "a\n", "a\r", "a\r\n", "a\r\nb", "b\na"}
	for _, old := range texts {
		for _, new := range texts {
			check(t, old, new)
		}
	}
}

func TestHunksJoinOnlyWhenTheirContextTouches(t *testing.T) {
	got := Unified("v1", "v2", "a\n1\n2\n3\n4\n5\n6\nb\n1\n2\n3\n4\n5\n6\n7\nc", "1\n2\n3\n4\n5\n6\nB\n1\n2\n3\n4\n5\n6\n7\nc\n")
	want := "--- v1\n+++ v2\n@@ -1,11 +1,10 @@\n-a\n 1\n 2\n 3\n 4\n 5\n 6\n-b\n+B\n 1\n 2\n 3\n" +
		"@@ -13,4 +12,4 @@\n 5\n 6\n 7\n-c\n\\ No newline at end of file\n+c\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := Unified("v1", "v2", "a", "a"); got != "" {
		t.Errorf("equal texts gave %q", got)
	}
}

// A kind of text gives its line number i.
type kind func(r *rand.Rand, i int) string

func prose(r *rand.Rand, _ int) string { return fmt.Sprintf("the order %x has shipped\n", r.Uint64()) }
func bits(r *rand.Rand, _ int) string  { return []string{"0\n", "1\n"}[r.IntN(2)] }
func tiny(r *rand.Rand, _ int) string  { return string(rune('0'+r.IntN(64))) + "\n" }
func cycle(_ *rand.Rand, i int) string { return []string{"{\n", "  \"a\": 1\n", "},\n"}[i%3] }

func openAPI(r *rand.Rand, i int) string {
	if i%8 == 0 {
		return fmt.Sprintf("  /things/%x:\n", r.Uint32())
	}
	return []string{"    get:\n", "      responses:\n", "        '200':\n", "          content:\n",
		"            application/json:\n", "              schema:\n", "                type: object\n"}[i%8-1]
}

func (k kind) text(seed uint64, size int) string {
	r := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		text.WriteString(k(r, i))
	}
	return text.String()
}

// revise makes about so many edits, each of which removes or adds a run of lines, and counts those lines.
func (k kind) revise(old string, edits, run int) (new string, changed int) {
	r, lines := rand.New(rand.NewPCG(9, 9)), countLines(old)
	var text strings.Builder
	skip := 0
	for line := range strings.Lines(old) {
		if skip == 0 && r.IntN(lines) < edits {
			if changed += run; r.IntN(2) == 0 {
				skip = run
			}
			for i := range run - skip {
				text.WriteString(k(r, i))
			}
		}
		if skip > 0 {
			skip--
		} else {
			text.WriteString(line)
		}
	}
	return text.String(), changed
}

func TestManyOrLargeEditsStayNearMinimal(t *testing.T) {
	check := patcher(t)
	for name, k := range map[string]kind{"prose": prose, "bits": bits, "cycle": cycle, "openapi": openAPI} {
		for _, c := range []struct{ edits, run int }{{130, 1}, {3000, 1}, {6, 2000}} {
			t.Run(fmt.Sprint(name, c), func(t *testing.T) {
				old := k.text(1, 400<<10)
				new, made := k.revise(old, c.edits, c.run)
				check(t, old, new)
				if got := changedLines(Unified("a", "b", old, new)); got > made+made/4 {
					t.Errorf("%d lines were changed, and the diff has %d", made, got)
				}
			})
		}
	}
}

func TestDiffStillAppliesWhenTheStepsRunOut(t *testing.T) {
	patcher(t)(t, kind(tiny).text(1, 300<<10), kind(tiny).text(2, 300<<10)+"end")
}

func changedLines(diff string) int {
	return max(strings.Count(diff, "\n-")+strings.Count(diff, "\n+")-1, 0)
}

// checkShortest compares with the textbook's longest common subsequence.
func checkShortest(t failer, old, new string) {
	a, b := slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(new))
	row := make([]int, len(b)+1)
	for i := range a {
		above := slices.Clone(row)
		for j := range b {
			if row[j+1] = max(row[j], above[j+1]); a[i] == b[j] {
				row[j+1] = above[j] + 1
			}
		}
	}
	diff := Unified("a", "b", old, new)
	if want := len(a) + len(b) - 2*row[len(b)]; changedLines(diff) != want {
		t.Fatalf("%d changed lines would do, not %q", want, diff)
	}
}

// apply is a strict patch, quick enough to fuzz with.
func apply(t failer, old, diff string) string {
	const noNewline = "\\ No newline at end of file\n"
	from, lines := slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(diff))
	var to []string
	at := 0
	for i := 2; i < len(lines); i++ {
		mark, line := lines[i][0], lines[i][1:]
		if i+1 < len(lines) && lines[i+1] == noNewline {
			line, i = strings.TrimSuffix(line, "\n"), i+1
		}
		switch mark {
		case '@':
			var first int
			_, _ = fmt.Sscanf(line, "@ -%d", &first)
			to, at = append(to, from[at:max(first-1, 0)]...), max(first-1, 0)
		case '+':
			to = append(to, line)
		default:
			if from[at] != line {
				t.Fatalf("line %d is not %q in %q", at+1, line, diff)
			}
			if at++; mark == ' ' {
				to = append(to, line)
			}
		}
	}
	return strings.Join(append(to, from[at:]...), "")
}

func FuzzUnified(f *testing.F) {
	f.Add("a\nb\nc", "a\r\nb\nc\n")
	f.Add(strings.Join(awkward, ""), strings.Join(awkward[5:], "\n"))
	f.Fuzz(func(t *testing.T, old, new string) {
		if got := apply(t, old, Unified("a", "b", old, new)); got != new {
			t.Fatalf("the diff gives %q", got)
		}
		if countLines(old)+countLines(new) < 200 {
			checkShortest(t, old, new)
		}
	})
}

func BenchmarkUnified(b *testing.B) {
	const large = 16 << 20
	edited := func(k kind, size, edits int) func() (string, string) {
		return func() (string, string) {
			old := k.text(1, size)
			new, _ := k.revise(old, edits, 1)
			return old, new
		}
	}
	unrelated := func(k kind) func() (string, string) {
		return func() (string, string) { return k.text(1, large), k.text(2, large) }
	}
	long := func(r *rand.Rand, _ int) string { return strings.Repeat("x", 8000) + prose(r, 0) }
	for _, c := range []struct {
		name  string
		texts func() (old, new string)
	}{
		{"20KB", edited(openAPI, 20<<10, 5)},
		{"16MiB/openapi", edited(openAPI, large, 20000)},
		{"16MiB/bits", edited(bits, large, 20000)},
		{"16MiB/cycle", edited(cycle, large, 20000)},
		{"16MiB/unrelated-prose", unrelated(prose)},
		{"16MiB/unrelated-bits", unrelated(bits)},
		{"16MiB/unrelated-tiny", unrelated(tiny)},
		{"16MiB/unrelated-long", unrelated(long)},
		{"16MiB/blank", func() (string, string) { return strings.Repeat("\n", large), strings.Repeat("\n\n\r\n", large/4) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			old, new := c.texts()
			b.ReportAllocs()
			var diff string
			for b.Loop() {
				diff = Unified("a", "b", old, new)
			}
			b.ReportMetric(float64(changedLines(diff)), "lines")
		})
	}
}
