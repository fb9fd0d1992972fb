package main

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeSpan = regexp.MustCompile("`([^`\n]+)`")
	// A call starts a text, or follows a word of the shell. The install page has hub as an alias.
	call = regexp.MustCompile(`(?m)(?:^|[|(;&'$] ?|time |or: )hub(?:bub)? ([^|>);&#\n]*)`)
	// commandTable has the rest of a command in each first cell, and its start in the header.
	commandTable = regexp.MustCompile("(?m)^\\| `(hubbub .*)…` \\|.*\n((?:\\|.*\n)+)")
	firstCell    = regexp.MustCompile(`(?m)^\|[^|]*`)
	quoted       = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	flagName     = regexp.MustCompile(`(?:^|[\s\[])(--?[a-z][a-z0-9-]*)`)
	plainWord    = regexp.MustCompile(`^[a-z][a-z-]*$`)
	listedWord   = regexp.MustCompile(`(?m)^  ([a-z]+) `)
)

// help is what the binary says of one command.
type help struct{ commands, flags []string }

// helps has those that have been asked for, by their words.
type helps map[string]help

func (known helps) of(t *testing.T, words ...string) help {
	key := strings.Join(words, " ")
	if _, asked := known[key]; !asked {
		text, err := exec.Command(filepath.Join(os.Getenv(binVariable), "hubbub"), append([]string{"help"}, words...)...).Output()
		must(t, err)
		above, flags, _ := strings.Cut(string(text), "\nFlags:")
		_, commands, _ := strings.Cut(above, "\nAvailable Commands:")
		known[key] = help{groups(listedWord, commands), groups(regexp.MustCompile(`(?m)(?:^ +|, )(--?[a-z][a-z0-9-]*)`), flags)}
	}
	return known[key]
}

// unknown gives the words of a call that are no command, or no flag of that command.
func (known helps) unknown(t *testing.T, arguments string) (words []string) {
	arguments = quoted.ReplaceAllString(arguments, "TEXT")
	var command []string
	for word := range strings.FieldsSeq(arguments) {
		below := known.of(t, command...).commands
		if word = strings.TrimRight(word, "'"); below == nil || !plainWord.MatchString(word) {
			break
		} else if !slices.Contains(below, word) {
			return []string{word}
		}
		command = append(command, word)
	}
	return slices.DeleteFunc(groups(flagName, arguments), func(flag string) bool { return slices.Contains(known.of(t, command...).flags, flag) })
}

// groups gives the first group of each match.
func groups(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// callsIn gives the arguments of each call of hubbub that a page mentions, also where it leaves out that word.
func callsIn(page string, commands []string) (calls []string) {
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		if block[1] == "sh" || block[1] == "console" {
			calls = append(calls, groups(call, block[3])...)
		}
	}
	prose := commandTable.ReplaceAllStringFunc(codeBlock.ReplaceAllString(page, ""), func(table string) string {
		parts := commandTable.FindStringSubmatch(table)
		return firstCell.ReplaceAllStringFunc(parts[2], func(cell string) string { return codeSpan.ReplaceAllString(cell, "`"+parts[1]+"$1`") })
	})
	for _, span := range groups(codeSpan, prose) {
		if first, _, more := strings.Cut(span, " "); more && slices.Contains(commands, first) {
			span = "hubbub " + span
		}
		calls = append(calls, groups(call, span)...)
	}
	return calls
}

func TestTheManualNamesOnlyRealCommandsAndFlags(t *testing.T) {
	known, manual := helps{}, pages(t, "CHANGELOG.md")
	if wrong := slices.Concat(known.unknown(t, "peer invit"), known.unknown(t, "peer invite [--addr A]")); !slices.Equal(wrong, []string{"invit", "--addr"}) {
		t.Fatalf("of two mistakes, these are found: %q", wrong)
	}
	for name, page := range manual {
		for _, arguments := range callsIn(page, known.of(t).commands) {
			if words := known.unknown(t, arguments); len(words) > 0 {
				t.Errorf("%s: `hubbub %s` has no %s", name, arguments, words)
			}
		}
	}

	// A flag that stands alone is one of a command that the manual names.
	var flags []string
	for _, command := range known {
		flags = append(flags, command.flags...)
	}
	delete(manual, "docs/performance.md") // Its flags are the bench's and the soak's.
	for name, page := range manual {
		for _, span := range groups(codeSpan, codeBlock.ReplaceAllString(page, "")) {
			if strings.HasPrefix(span, "--") && !slices.Contains(flags, groups(flagName, span)[0]) {
				t.Errorf("%s: no command has `%s`", name, span)
			}
		}
	}
}

var (
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	manual := pages(t, "CHANGELOG.md", "protocol/SPEC.md", "conformance/README.md")
	anchors := map[string]bool{}
	for name, page := range manual {
		for _, title := range groups(heading, codeBlock.ReplaceAllString(page, "")) {
			anchors[name+"#"+strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-")] = true
		}
		if path.Dir(name) == "docs" && !strings.Contains(manual["README.md"], "]("+name+") |") {
			t.Errorf("the README does not list %s", name)
		}
	}
	for name, page := range manual {
		for _, target := range groups(link, codeBlock.ReplaceAllString(page, "")) {
			if strings.Contains(target, "://") {
				continue
			}
			file, anchor, anchored := strings.Cut(target, "#")
			if file = path.Join(path.Dir(name), file); target[0] == '#' {
				file = name
			}
			if _, err := os.Stat(repository + file); err != nil || anchored && !anchors[file+"#"+anchor] {
				t.Errorf("%s: %s leads nowhere", name, target)
			}
		}
	}
}
