package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

const maxFile = 1 << 20

// Config is one version of all the files. It never changes.
type Config struct {
	*Settings
	// Agents and Workflows are in the order of their names.
	Agents    []*Agent
	Workflows []*Workflow
	// Problems has the first fault of each file that has one, by the file's name.
	Problems map[string]error

	files    map[string]content
	replaced chan struct{}
}

// Checks finds the faults that need more than the files to see, such as an unknown tool.
type Checks struct {
	Settings func(*Settings) error
	Agent    func(*Agent, *Settings) error
	Workflow func(*Workflow, *Config) error
}

// content is a file's bytes, or why it could not be read.
type content struct{ text, fault string }

// Load reads a home's files once. If hubbub.yaml has a problem, Settings holds the defaults.
func Load(home Home, checks Checks) *Config {
	defaults, _ := parseSettings(nil)
	return (&Config{Settings: defaults}).next(readFiles(home), checks)
}

// Replaced is closed when a newer version is in force.
func (c *Config) Replaced() <-chan struct{} { return c.replaced }

// Faults gives the Problems as text, in order.
func (c *Config) Faults() []string {
	faults := []string{}
	for _, file := range slices.Sorted(maps.Keys(c.Problems)) {
		faults = append(faults, c.Problems[file].Error())
	}
	return faults
}

// Agent finds an agent by its name, in any letter case.
func (c *Config) Agent(name string) (*Agent, error) {
	var names []string
	for _, agent := range c.Agents {
		if strings.EqualFold(agent.Name, name) {
			return agent, nil
		}
		names = append(names, agent.Name)
	}
	hint := refusal.Hint(name, slices.Values(names))
	for file, problem := range c.Problems {
		if path.Dir(file) == AgentsDir && strings.EqualFold(stem(file), name) {
			return nil, refusal.Invalid.Errorf("the agent %s has not loaded: %v", name, problem)
		}
	}
	if len(c.Problems) > 0 {
		hint += "; `hubbub check` lists the files that have not loaded"
	} else if names == nil {
		hint = "; run `hubbub init` to write some"
	}
	return nil, refusal.NotFound.Errorf("this hub has no agent %q%s", name, hint)
}

var mentionsNeverSend = regexp.MustCompile(`(?i)never.?sen`)

// Unguarded refuses an agent whose file has a fault and speaks of never_send:
// its last good version may lack an entry that its person now relies on.
func (c *Config) Unguarded(a *Agent) error {
	if problem := c.Problems[a.Source.File]; problem != nil && mentionsNeverSend.MatchString(c.files[a.Source.File].text) {
		return refusal.Conflict.Errorf("%s sends nothing until its file loads, since its never_send may have changed: %v", a.Name, problem)
	}
	return nil
}

// next makes the version that follows c. A file with a problem keeps what it had in c.
func (c *Config) next(files map[string]content, checks Checks) *Config {
	next := &Config{Settings: c.Settings, Problems: map[string]error{}, files: files, replaced: make(chan struct{})}
	if settings, err := parse(files[SettingsFile], parseSettings, checks.Settings); err != nil {
		next.Problems[SettingsFile] = err
	} else {
		next.Settings = settings
	}

	before := map[string]*Agent{}
	for _, agent := range c.Agents {
		before[agent.Source.File] = agent
	}
	var known, added []*Agent
	for _, file := range next.filesIn(AgentsDir) {
		decode := func(text []byte) (*Agent, error) { return parseAgent(file, text, next.Settings) }
		agent, err := parse(files[file], decode, func(a *Agent) error { return checks.Agent(a, next.Settings) })
		if err != nil {
			next.Problems[file], agent = err, before[file]
		}
		if before[file] != nil {
			known = append(known, agent)
		} else if agent != nil {
			added = append(added, agent)
		}
	}
	next.Agents = admit(next, append(known, added...), func(a *Agent) (string, Source) { return a.Name, a.Source })
	next.checkDelegates()
	next.loadWorkflows(c.Workflows, checks.Workflow)
	return next
}

// filesIn names the files of a folder in order, or the folder itself if that cannot be read.
func (c *Config) filesIn(dir string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.files)), func(file string) bool { return file != dir && path.Dir(file) != dir })
}

// admit takes the first of each name, and sorts them by it. Those that were known come first, so a copy of a file never displaces its original.
func admit[T any](c *Config, all []T, describe func(T) (name string, source Source)) (admitted []T) {
	named := map[string]T{}
	for _, one := range all {
		name, source := describe(one)
		if first, taken := named[strings.ToLower(name)]; taken {
			_, original := describe(first)
			c.Problems[source.File] = source.Errorf("name", "%s already has the name %q", original.File, name)
		} else {
			named[strings.ToLower(name)] = one
		}
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		admitted = append(admitted, named[name])
	}
	return admitted
}

// checkDelegates reports a missing delegate, which costs an agent only that delegate.
func (c *Config) checkDelegates() {
	faults := map[string]error{}
	for _, agent := range c.Agents {
		for i, name := range slices.Backward(agent.Delegates) {
			if _, err := c.Agent(name); err != nil && c.Problems[agent.Source.File] == nil {
				faults[agent.Source.File] = agent.Source.Errorf("delegates."+strconv.Itoa(i), "%v", err)
			}
		}
	}
	maps.Copy(c.Problems, faults)
}

func parse[T any](file content, decode func([]byte) (*T, error), check func(*T) error) (*T, error) {
	if file.fault != "" {
		return nil, errors.New(file.fault)
	}
	parsed, err := decode([]byte(file.text))
	if err != nil {
		return nil, err
	}
	return parsed, check(parsed)
}

// readFiles gives each file that people edit, by its path in the home.
func readFiles(home Home) map[string]content {
	folder, names := os.DirFS(string(home)), []string{SettingsFile}
	files := map[string]content{}
	for _, dir := range []string{AgentsDir, WorkflowsDir} {
		entries, err := fs.ReadDir(folder, dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			files[dir] = content{fault: err.Error()}
		}
		for _, file := range entries {
			ext := strings.ToLower(path.Ext(file.Name()))
			if (ext == ".yaml" || ext == ".yml") && !strings.HasPrefix(file.Name(), ".") {
				names = append(names, path.Join(dir, file.Name()))
			}
		}
	}
	for _, name := range names {
		if text, err := readFile(folder, name); err == nil {
			files[name] = content{text: text}
		} else if !errors.Is(err, fs.ErrNotExist) {
			files[name] = content{fault: err.Error()}
		}
	}
	const misnamed = "hubbub.yml" // The other files may end so, and a hub must not start on defaults that its person has turned off.
	if _, err := fs.Stat(folder, misnamed); err == nil {
		files[SettingsFile] = content{files[SettingsFile].text, misnamed + " is not read; put its settings in " + SettingsFile + ", and remove it"}
	}
	return files
}

func readFile(folder fs.FS, name string) (string, error) {
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if len(text) > maxFile {
		return "", fmt.Errorf("%s: the file is over the limit of %s", name, Size(maxFile))
	}
	return string(text), err
}
