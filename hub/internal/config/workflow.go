package config

import (
	"cmp"
	"maps"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Workflow is a file in workflows/.
type Workflow struct {
	Source      Source    `yaml:"-"`
	Text        string    `yaml:"-"`
	Name        string    `yaml:"name"`
	Description string    `yaml:"description"`
	Triggers    []Trigger `yaml:"triggers"`
	// Keys has a JSON Schema, or nothing, for some keys of the whiteboard.
	Keys map[string]map[string]any `yaml:"keys"`
	// Limit is how many of its steps work at once.
	Limit int    `yaml:"limit"`
	Steps []Step `yaml:"steps"`
}

// Trigger starts a workflow. It has one of Cron, Webhook, Document, Conversation and Event.
type Trigger struct {
	Cron         string         `yaml:"cron" json:"cron,omitempty"`
	Timezone     string         `yaml:"timezone" json:"timezone,omitempty"`
	Webhook      bool           `yaml:"webhook" json:"webhook,omitempty"`
	Document     *DocumentMatch `yaml:"document" json:"document,omitempty"`
	Conversation string         `yaml:"conversation" json:"conversation,omitempty"`
	Event        string         `yaml:"event" json:"event,omitempty"`
	// Request is the initial_request, in place of one that tells what has happened.
	Request string `yaml:"request" json:"-"`
}

// DocumentMatch chooses documents. What it leaves out matches any.
type DocumentMatch struct {
	Space   string `yaml:"space" json:"space,omitempty"`
	Project string `yaml:"project" json:"project,omitempty"`
	Type    string `yaml:"type" json:"type,omitempty"`
}

// Step has one of Agent, Tool, Conversation and Approval.
type Step struct {
	ID           string         `yaml:"id"`
	Agent        string         `yaml:"agent"`
	Tools        Names          `yaml:"tools"`
	Tool         string         `yaml:"tool"`
	Arguments    map[string]any `yaml:"arguments"`
	Conversation *Talk          `yaml:"conversation"`
	Approval     string         `yaml:"approval"`
	IfRejected   string         `yaml:"if_rejected"`
	Input        string         `yaml:"input"`
	Output       string         `yaml:"output"`

	After   Names  `yaml:"after"`
	On      Names  `yaml:"on"`
	Publish Names  `yaml:"publish"`
	When    string `yaml:"when"`
	ForEach any    `yaml:"for_each"` // a list, or an expression that gives one
	Limit   int    `yaml:"limit"`
	Loop    *Loop  `yaml:"loop"`

	Timeout Duration `yaml:"timeout"`
	Retries int      `yaml:"retries"`
}

// Talk is the conversation that a step holds.
type Talk struct {
	Peer     string            `yaml:"peer"`
	Agent    string            `yaml:"agent"`
	With     string            `yaml:"with"`
	Topic    string            `yaml:"topic"`
	Goal     string            `yaml:"goal"`
	Brief    string            `yaml:"brief"`
	Attach   map[string]string `yaml:"attach"`
	Rounds   *int              `yaml:"rounds"`
	Approval bool              `yaml:"approval"`
}

// Loop goes back to an earlier step while a condition holds, for at most Max rounds in all.
type Loop struct {
	To    string `yaml:"to"`
	While string `yaml:"while"`
	Max   int    `yaml:"max"`
	// AtMax is "continue" if it is no failure that the condition still holds after the last round.
	AtMax string `yaml:"at_max"`
}

// Names is a list, for which one name can stand.
type Names []string

// UnmarshalYAML reads either form.
func (n *Names) UnmarshalYAML(decode func(any) error) error {
	var one string
	if decode(&one) == nil {
		*n = Names{one}
		return nil
	}
	return decode((*[]string)(n))
}

// ParseWorkflow reads a workflow's file. Whether its steps make sense is for a Check to say.
func ParseWorkflow(file, text string) (w *Workflow, err error) {
	w = &Workflow{Limit: 16}
	if w.Source, err = Decode(file, []byte(text), w); err != nil {
		return nil, err
	}
	w.Name = cmp.Or(w.Name, stem(file))
	w.Text, _ = Text(file, []byte(text)) // Decode has done that.
	return w, cmp.Or(w.Source.checkName("name", w.Name), checkRange(w.Source, "limit", w.Limit, 1, 1000))
}

// Workflow finds a workflow by its name, in any letter case.
func (c *Config) Workflow(name string) (*Workflow, error) {
	w, hint, err := workflows.find(c, c.Workflows, name)
	if w != nil || err != nil {
		return w, err
	} else if len(c.Workflows) == 0 {
		return nil, refusal.NotFound.Errorf("this hub has no workflow; `hubbub init workflows` writes three")
	}
	return nil, refusal.NotFound.Errorf("this hub has no workflow %.80q%s", name, hint)
}

// WorkflowFaults gives the Problems of the workflows' files, by file.
func (c *Config) WorkflowFaults() map[string]error {
	faults := maps.Clone(c.Problems)
	maps.DeleteFunc(faults, func(file string, _ error) bool { return !strings.HasPrefix(file, WorkflowsDir) })
	return faults
}
