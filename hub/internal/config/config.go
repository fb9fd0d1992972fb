package config

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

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

// Load reads a home's files once. If hubbub.yaml has a problem, Settings holds the defaults.
func Load(home Home, checks Checks) *Config {
	defaults, _ := parseSettings(nil)
	return (&Config{Settings: defaults}).next(new(reader).read(home), checks)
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
	agent, hint, err := agents.find(c, c.Agents, name)
	if agent != nil || err != nil {
		return agent, err
	}
	if len(c.Problems) > 0 {
		hint += "; `hubbub check` lists the files that have not loaded"
	} else if len(c.Agents) == 0 {
		hint = "; run `hubbub init` to write some"
	}
	return nil, refusal.NotFound.Errorf("this hub has no agent %q%s", name, hint)
}

var mentionsNeverSend = regexp.MustCompile(`(?i)never.?sen`)

// Unguarded refuses an agent whose file has a fault and speaks of never_send:
// its last good version may lack an entry that its person now relies on.
func (c *Config) Unguarded(a *Agent) error {
	if problem := c.guardProblem(a.Source.File); problem != nil {
		return refusal.Conflict.Errorf("%s sends nothing until its file loads, since its never_send may have changed: %v", a.Name, problem)
	}
	return nil
}

// AnyUnguarded is Unguarded for every agent's file, also one that has never loaded and so is not among the Agents.
func (c *Config) AnyUnguarded() error {
	for _, file := range c.filesIn(AgentsDir) {
		if problem := c.guardProblem(file); problem != nil {
			return refusal.Conflict.Errorf("the never_send of every agent counts here, and that of %s is not known until it loads: %v", file, problem)
		}
	}
	return nil
}

func (c *Config) guardProblem(file string) error {
	if problem := c.Problems[file]; problem != nil && mentionsNeverSend.MatchString(c.files[file].text) {
		return problem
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

	next.Agents = agents.load(next, c, c.Agents,
		func(file string, text []byte) (*Agent, error) { return parseAgent(file, text, next.Settings) },
		func(a *Agent) error { return checks.Agent(a, next.Settings) })
	next.checkDelegates()
	next.Workflows = workflows.load(next, c, c.Workflows, // They come after the agents, which they name.
		func(file string, text []byte) (*Workflow, error) { return ParseWorkflow(file, string(text)) },
		func(w *Workflow) error { return checks.Workflow(w, next) })
	return next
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
