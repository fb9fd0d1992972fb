package conformance

import (
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Report is the results of some suites, in their order.
type Report []Result

// Failures counts the cases that failed.
func (r Report) Failures() (count int) {
	for _, result := range r {
		if result.Failure != nil {
			count++
		}
	}
	return count
}

// Skips counts the cases that were not run, by the reason.
func (r Report) Skips() map[Skip]int {
	skips := map[Skip]int{}
	for _, result := range r {
		if result.Skip != "" {
			skips[result.Skip]++
		}
	}
	return skips
}

// Passes counts the cases that passed.
func (r Report) Passes() int {
	return len(slices.DeleteFunc(slices.Clone(r), func(result Result) bool { return result.Failure != nil || result.Skip != "" }))
}

// inert keeps what a hub or a plugin has said from acting on a terminal.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// String gives a line, and after that of a failure its cause.
func (r Result) String() string {
	verdict, more := "ok", ""
	switch {
	case r.Failure != nil:
		verdict, more = "FAIL", "\n"+r.Failure.Error()
	case r.Skip != "":
		verdict = "skip"
	case r.Note != "":
		more = " (" + r.Note + ")"
	}
	return strings.ReplaceAll(inert(fmt.Sprintf("%-4s  %-3s  %s%s", verdict, r.Case.Rule, r.Case.Name, more)), "\n", "\n           ")
}

// Summary names the rules that were broken, says what was not run and why, and ends with the totals.
func (r Report) Summary() string {
	var lines, broken []string
	var took time.Duration
	for _, result := range r {
		if took += result.Took; result.Failure != nil && !slices.Contains(broken, result.Case.Rule) {
			broken = append(broken, result.Case.Rule)
		}
	}
	skips := r.Skips()
	for _, skip := range slices.Sorted(maps.Keys(skips)) {
		lines = append(lines, fmt.Sprintf("%d skipped: %s", skips[skip], inert(string(skip))))
	}
	if broken != nil {
		lines = append(lines, "Broken rules: "+strings.Join(broken, ", "))
	}
	passed, failed := r.Passes(), r.Failures()
	return strings.Join(append(lines, fmt.Sprintf("%d passed, %d failed and %d skipped, in %.1f s", passed, failed, len(r)-passed-failed, took.Seconds())), "\n")
}

// WriteJUnit gives each suite a testsuite, and each case its rule as its class.
func (r Report) WriteJUnit(w io.Writer) error {
	type verdict struct {
		Message string `xml:"message,attr"`
		Detail  string `xml:",chardata"`
	}
	type testcase struct {
		Class   string   `xml:"classname,attr"`
		Name    string   `xml:"name,attr"`
		Time    string   `xml:"time,attr"`
		Failure *verdict `xml:"failure"`
		Skipped *verdict `xml:"skipped"`
	}
	type testsuite struct {
		Name     string     `xml:"name,attr"`
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Errors   int        `xml:"errors,attr"`
		Skipped  int        `xml:"skipped,attr"`
		Cases    []testcase `xml:"testcase"`
	}
	var all struct {
		XMLName xml.Name     `xml:"testsuites"`
		Suites  []*testsuite `xml:"testsuite"`
	}
	for i, result := range r {
		if i == 0 || r[i-1].Suite != result.Suite {
			all.Suites = append(all.Suites, &testsuite{Name: result.Suite})
		}
		suite, c := all.Suites[len(all.Suites)-1], testcase{Class: result.Case.Rule, Name: result.Case.Name, Time: fmt.Sprintf("%.3f", result.Took.Seconds())}
		if result.Failure != nil {
			first, _, _ := strings.Cut(result.Failure.Error(), "\n")
			c.Failure, suite.Failures = &verdict{first, result.Failure.Error()}, suite.Failures+1
		} else if result.Skip != "" {
			c.Skipped, suite.Skipped = &verdict{Message: string(result.Skip)}, suite.Skipped+1
		}
		suite.Cases, suite.Tests = append(suite.Cases, c), suite.Tests+1
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
