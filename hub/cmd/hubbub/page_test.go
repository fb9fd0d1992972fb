package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const repository = "../../../"

// pages gives the manual's texts, by their paths in the repository.
func pages(t *testing.T, more ...string) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(repository + "docs/*.md")
	must(t, err)
	for _, path := range append(more, "README.md") {
		paths = append(paths, repository+path)
	}
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		texts[strings.TrimPrefix(filepath.ToSlash(path), repository)] = strings.ReplaceAll(string(text), "\r", "")
	}
	return texts
}

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*) ?(\\S*)\n(.*?)^```$")
	// A command goes on over the end of a line within quotes, or after a backslash.
	shellLine = regexp.MustCompile(`(\$ )?((?:'[^']*'|"[^"]*"|\\\n|[^#\n])+)(?:# (.*))?`)
	homeFile  = regexp.MustCompile(`\A# (\S+\.yaml)\n`)
)

// step is one thing that a page has its reader do: type a command, or write a file.
type step struct {
	command, comment string
	// prints are lines of the command's output, in which … is any text, and a space any number.
	prints     []string
	file, text string
}

// stepsOf reads a page's code blocks in order. An sh block is commands. So is a console block,
// each with lines that it must print. A block that names a file after its language adds to that
// file, and YAML that starts with a comment naming one is that file of the home.
// Any other block must be in a language that is only shown.
func stepsOf(t *testing.T, page string, shown ...string) (steps []step) {
	files := map[string]string{}
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		switch language, file, text := block[1], block[2], block[3]; {
		case file != "":
			files[file] += text
			steps = append(steps, step{file: file, text: files[file]})
		case homeFile.MatchString(text):
			steps = append(steps, step{file: "$HUB_FILES/" + homeFile.FindStringSubmatch(text)[1], text: text}, step{command: "hubbub check"})
		case language == "sh" || language == "console":
			for _, line := range shellLine.FindAllStringSubmatch(text, -1) {
				if language == "sh" || line[1] != "" {
					steps = append(steps, step{command: strings.TrimSpace(line[2]), comment: line[3]})
				} else {
					steps[len(steps)-1].prints = append(steps[len(steps)-1].prints, line[0])
				}
			}
		case !slices.Contains(shown, language):
			t.Errorf("this block is no command and names no file, so nothing checks it:\n%s", block[0])
		}
	}
	return steps
}

var (
	// lasting commands run until they are stopped, and are ready once they have printed a link.
	lasting = regexp.MustCompile(`^hubbub (serve|demo --console)`)
	// asking commands want a person's yes.
	asking   = regexp.MustCompile(`^hubbub (restore|plugin install) [^-]*(--home \w+)?$`)
	captured = regexp.MustCompile(`(?m)^capture (\w+)`)
)

// scriptOf turns steps into a testscript that goes on from a fixture. The fixture's files named
// "before WORDS" and "after WORDS" are script for around each command that holds those words.
// What it captures fills the page's placeholders of the same name, and $WORK/typed is what a person types.
func scriptOf(t *testing.T, steps []step, fixture *txtar.Archive) []byte {
	script := &txtar.Archive{Comment: slices.Clone(fixture.Comment)}
	say := func(format string, args ...any) { script.Comment = fmt.Appendf(script.Comment, format+"\n", args...) }
	unused := map[string]bool{}
	for _, file := range fixture.Files {
		if strings.HasPrefix(file.Name, "before ") || strings.HasPrefix(file.Name, "after ") {
			unused[file.Name] = true
		} else {
			script.Files = append(script.Files, file)
		}
	}
	hook := func(when, command string) {
		for _, file := range fixture.Files {
			if words, found := strings.CutPrefix(file.Name, when+" "); found && strings.Contains(" "+command+" ", " "+words+" ") {
				say("%s", file.Data)
				delete(unused, file.Name)
			}
		}
	}
	placeholders := captured.FindAllStringSubmatch(string(txtar.Format(fixture)), -1)

	say("exec touch $WORK/typed")
	for i, s := range steps {
		saved := fmt.Sprint(".steps/", i)
		if s.file != "" {
			script.Files = append(script.Files, txtar.File{Name: saved, Data: []byte(s.text)})
			say("cp $WORK/%s %s", saved, s.file)
			continue
		}
		say("# %s", strings.ReplaceAll(s.command, "\n", " "))
		hook("before", s.command)
		typed, run := s.command, "exec bash -eo pipefail $WORK/"+saved
		for _, name := range placeholders {
			typed = regexp.MustCompile(` `+name[1]+`\b`).ReplaceAllLiteralString(typed, " $"+name[1])
		}
		if strings.HasPrefix(s.comment, "your colleague") {
			typed = "HOME=$WORK/bob " + typed
		}
		switch {
		case strings.HasPrefix(typed, "cd "):
			run = typed
		case lasting.MatchString(typed):
			typed, run = fmt.Sprintf("exec %s >$WORK/%s.out", typed, saved), fmt.Sprintf("%s &\nuntil http:// cat $WORK/%s.out", run, saved)
		case asking.MatchString(typed):
			typed = "python3 $WORK/agree.py " + typed
		}
		script.Files = append(script.Files, txtar.File{Name: saved, Data: []byte("exec 2>&1 <\"$WORK/typed\"\n" + typed)})
		say("%s", run)
		for _, line := range s.prints {
			say("stdout '^%s$'", strings.NewReplacer("'", "''", "…", ".*", " ", " +").Replace(regexp.QuoteMeta(strings.Join(strings.Fields(line), " "))))
		}
		hook("after", s.command)
	}
	for name := range unused {
		t.Errorf("the fixture has %q, and the page has no such command", name)
	}
	return txtar.Format(script)
}
