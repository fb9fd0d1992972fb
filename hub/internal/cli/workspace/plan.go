package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/document/onboarding"
	"github.com/hubbub/hubbub/hub/internal/durable"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Plan is every edit of one onboarding. It is made in memory, so a refusal changes nothing.
type Plan struct {
	*Workspace
	files []*file
	// Notes tell a person of what they would not expect.
	Notes []string
}

// Plan works out the edits for each of the credentials' clients, since they share the token.
func (w *Workspace) Plan(c Credentials, generate func(client string) (onboarding.Files, error)) (*Plan, error) {
	p := &Plan{Workspace: w}
	if err := p.saveCredentials(c); err != nil {
		return nil, err
	}
	for _, client := range c.Clients {
		files, err := generate(client)
		if err == nil {
			err = p.instruct(files)
		}
		if err == nil {
			err = p.connect(client, c)
		}
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Plan) instruct(files onboarding.Files) error {
	for _, each := range []struct {
		name   string
		change func(string) (string, error)
	}{
		{files.Path, func(text string) (string, error) {
			return setBlock(text, files.Content, onboarding.Begin, onboarding.End)
		}},
		{files.Script.Path, func(text string) (string, error) {
			if _, ours := onboarding.ReadScript(text); !ours && strings.TrimSpace(text) != "" {
				return "", errors.New("it is not a script that onboard wrote, and must be moved or deleted to make room for one")
			}
			return files.Script.Content, nil
		}},
		{onboarding.StateFile, func(text string) (string, error) { return setJSON(text, files.Version, "_sdaop_version") }},
	} {
		path, err := within(p.Root, each.name)
		if err == nil {
			err = p.edit(path, public, each.change)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// hide keeps a file out of commits, if it can. The .gitignore beside it outranks every other
// rule and needs no repository yet. It ignores itself, so that no checkout takes it away.
func (p *Plan) hide(path string) (bool, error) {
	const begin, end = "# hubbub:begin", "# hubbub:end"
	rules, err := within(filepath.Dir(path), ".gitignore")
	if err != nil {
		return false, err
	}
	for _, each := range []string{path, rules} {
		if is, err := tracked(each); err != nil {
			return false, err
		} else if is {
			open, err := committable(path)
			return !open, err
		}
	}
	block := fmt.Sprintf("%s\n/.gitignore\n/%s*\n/%s*\n%s\n", begin, filepath.Base(path), durable.DraftPrefix(filepath.Base(path)), end)
	return true, p.edit(rules, public, func(text string) (string, error) { return setBlock(text, block, begin, end) })
}

func couldBeCommitted(path string) error {
	return refusal.Conflict.Errorf("the token belongs in %s, which could be committed; make git ignore that file and not track it, and onboard again", path)
}

// edit changes a file's text as the plan has it so far. The change sees no byte-order mark.
func (p *Plan) edit(path string, mode fs.FileMode, change func(string) (string, error)) error {
	at := slices.IndexFunc(p.files, func(f *file) bool { return f.path == path })
	if at < 0 {
		text, err := read(path)
		if err != nil {
			return err
		}
		at, p.files = len(p.files), append(p.files, &file{path, mode, text, text})
	}
	f := p.files[at]
	text, marked := strings.CutPrefix(f.after, bom)
	text, err := change(text)
	if err != nil {
		return refusal.Invalid.Errorf("cannot edit %s: %v; mend that, and onboard again", path, err)
	}
	if f.after = text; marked {
		f.after = bom + text
	}
	return nil
}

// Apply makes the edits, and names the files that changed.
func (p *Plan) Apply() ([]string, error) {
	written := []string{}
	for _, f := range p.files {
		changed, err := f.write()
		if err != nil {
			return written, err
		} else if changed {
			written = append(written, strings.TrimPrefix(f.path, p.Root+string(filepath.Separator)))
		}
	}
	return written, nil
}
