package config

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/durable"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// File is one of the files that people edit, as it is on disk.
type File struct {
	Name    string `json:"file"`
	Text    string `json:"text"`
	Version string `json:"version" doc:"Changes with the text. A file that does not exist has none"`
	Problem string `json:"problem,omitempty"`
}

// File gives a file by its path in the home.
func (c *Config) File(name string) File {
	file := File{Name: name}
	if content, exists := c.files[name]; exists {
		sum := sha256.Sum256([]byte(content.text))
		file.Text, _ = Text(name, []byte(content.text)) // Its problem says why not.
		file.Version = fmt.Sprintf("%x", sum[:8])
	}
	if problem := c.Problems[name]; problem != nil {
		file.Problem = problem.Error()
	}
	return file
}

// AgentFile gives the file of an agent, even one that has not loaded, or else the file that it would have.
func (c *Config) AgentFile(name string) File {
	if agent, err := c.Agent(name); err == nil {
		return c.File(agent.Source.File)
	}
	for _, file := range slices.Sorted(maps.Keys(c.files)) {
		if path.Dir(file) == AgentsDir && strings.EqualFold(stem(file), name) {
			return c.File(file)
		}
	}
	return File{Name: path.Join(AgentsDir, name+".yaml")}
}

// AgentName gives the name that an agent's file gives it.
func (f File) AgentName() (string, error) {
	var agent Agent
	_, err := Decode(f.Name, []byte(f.Text), &agent)
	return cmp.Or(agent.Name, stem(f.Name)), err
}

// Unloaded names the agents whose files have never loaded.
func (c *Config) Unloaded() (names []string) {
	for _, file := range slices.Sorted(maps.Keys(c.Problems)) {
		if path.Dir(file) == AgentsDir && !slices.ContainsFunc(c.Agents, func(a *Agent) bool { return a.Source.File == file }) {
			names = append(names, stem(file))
		}
	}
	return names
}

// Replace writes a file anew or, with nil, removes it. It refuses if the file
// is no longer the version given, or if it or any sound file would then have a fault.
func (l *Live) Replace(was File, text *string) (*Config, error) {
	l.refreshing.Lock()
	defer l.refreshing.Unlock()
	before := l.Now().next(new(reader).read(l.home), l.checks)
	files := maps.Clone(before.files)
	switch {
	case before.File(was.Name).Version != was.Version:
		return nil, Stale(was.Name)
	case text == nil:
		delete(files, was.Name)
	case len(*text) > maxFile:
		return nil, refusal.TooLarge.Errorf("%s would be over the limit of %s", was.Name, Size(maxFile))
	default:
		files[was.Name] = content{text: *text}
	}
	after := before.next(files, l.checks)
	if problem := after.Problems[was.Name]; problem != nil {
		return nil, refusal.Invalid.Errorf("%v", problem)
	}
	for _, name := range slices.Sorted(maps.Keys(after.Problems)) {
		if before.Problems[name] == nil {
			return nil, refusal.Conflict.Errorf("that would break %v", after.Problems[name])
		}
	}
	if err := replaceFile(l.home.Path(was.Name), text); err != nil {
		return nil, err
	}
	l.advance(files)
	return l.Now(), nil
}

// Stale is the refusal of an edit that would undo someone else's.
func Stale(file string) error {
	return refusal.Conflict.Errorf("%s has changed since it was read, so nothing was saved; read it again", file)
}

// replaceFile writes in one step, through a link, and with the mode that the file had.
func replaceFile(path string, text *string) error {
	if text == nil {
		return os.Remove(path)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	target = cmp.Or(target, path)
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	return durable.Write(target, mode, *text)
}
