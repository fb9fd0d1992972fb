package console

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

const (
	// mostDrawn is the most steps that a page draws, and mostListed the most steps or keys that it lists.
	mostDrawn, mostListed = 60, 200
)

func (v *visit) workflows() (page, error) {
	all, err := v.Workflows.Catalog(v.who)
	executions, next, listErr := v.Workflows.List(v.who, "", v.listed(50))
	var faults []string
	for _, fault := range v.Config.Now().WorkflowFaults() {
		faults = append(faults, fault.Error())
	}
	slices.Sort(faults)
	return page{body: workflowsPage(all, faults, executions, v.paging(next))}, cmp.Or(err, listErr)
}

func (v *visit) workflow() (page, error) {
	all, err := v.Workflows.Catalog(v.who)
	i := slices.IndexFunc(all, func(w workflow.Workflow) bool { return strings.EqualFold(w.Name, v.item) })
	if i < 0 {
		return page{}, cmp.Or(err, refusal.NotFound.Errorf("no workflow with that name has loaded"))
	}
	executions, next, err := v.Workflows.List(v.who, v.item, v.listed(50))
	return page{title: all[i].Name, body: workflowPage(all[i], executions, v.paging(next))}, err
}

func (v *visit) execution() (page, error) {
	d, err := v.Workflows.Show(v.who, v.item)
	if err != nil {
		return page{}, err
	}
	questions, _, err := v.questions(d.Asks)
	return page{title: "Execution of " + d.Workflow, body: executionPage(d, questions)}, err
}

// keysOf gives the writes of each key, newest first. The keys are in the order in which they were first written.
func keysOf(d workflow.Detail) (keys [][]workflow.Write) {
	place := map[string]int{}
	for _, w := range d.Writes {
		if _, known := place[w.Key]; !known {
			place[w.Key], keys = len(keys), append(keys, nil)
		}
		keys[place[w.Key]] = append(keys[place[w.Key]], w)
	}
	for _, writes := range keys {
		slices.Reverse(writes)
	}
	return keys
}

// shownValue is a text as prose, and anything else as JSON.
func shownValue(value json.RawMessage) templ.Component {
	const most = 32 << 10
	var text string
	if len(value) > most {
		return code(words.Cut(string(value[:most]), most) + "\n… `hubbub workflow show` has the rest.")
	} else if value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return prose(text)
	}
	return code(string(value))
}

// listedSteps gives all of a few, and of many those that have something to tell.
func listedSteps(steps []workflow.Step) []workflow.Step {
	if len(steps) > mostListed {
		steps = slices.DeleteFunc(slices.Clone(steps), func(s workflow.Step) bool { return s.State == workflow.Completed || s.State == workflow.Skipped })
	}
	return steps[:min(len(steps), mostListed)]
}

func pageOfRef(s workflow.Step, id string) string {
	return at(map[bool]string{true: "runs", false: "conversations"}[s.Kind == "agent"], id)
}
