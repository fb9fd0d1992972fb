package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// defaultRubric is for a task that has no keyword of any type.
const defaultRubric = "default"

// Review says how an agent's answers are graded.
type Review struct {
	// Rubrics has the criteria for each type of task, and TaskTypes its keywords.
	Rubrics   map[string]string   `yaml:"rubrics"`
	TaskTypes map[string][]string `yaml:"task_types"`
	// MaxIterations counts gradings.
	MaxIterations int `yaml:"max_iterations"`
	// Model is the grader. By default it is the agent's own.
	Model string `yaml:"model"`

	types []string // as the file has them
}

// Rubric gives the type of a task, and its criteria if there are any. The type
// with the most keywords in the task wins, and of equals the first.
func (r *Review) Rubric(task string) (kind, criteria string) {
	kind, most := defaultRubric, 0
	task = strings.ToLower(task)
	for _, candidate := range r.types {
		hits := 0
		for _, keyword := range r.TaskTypes[candidate] {
			if keyword != "" && strings.Contains(task, strings.ToLower(keyword)) {
				hits++
			}
		}
		if hits > most {
			kind, most = candidate, hits
		}
	}
	return kind, r.Rubrics[kind]
}

func (r *Review) settle(source Source, settings *Settings) error {
	if r == nil && source.lines["review"] == 0 {
		return nil
	} else if r == nil || len(r.Rubrics) == 0 {
		return source.Errorf("review", "`review:` needs `rubrics:`, such as {default: The answer cites its evidence.}")
	}
	if source.lines["review.max_iterations"] == 0 {
		r.MaxIterations = 3
	}
	r.types = slices.SortedFunc(maps.Keys(r.TaskTypes), func(a, b string) int {
		return cmp.Compare(source.order["review.task_types."+a], source.order["review.task_types."+b])
	})
	for _, kind := range r.types {
		if strings.TrimSpace(r.Rubrics[kind]) == "" {
			return source.Errorf("review.task_types."+kind, "the task type %q has no rubric%s", kind, refusal.Hint(kind, maps.Keys(r.Rubrics)))
		}
	}
	if _, err := settings.Model(r.Model); r.Model != "" && len(settings.Models) > 0 && err != nil {
		return source.Errorf("review.model", "%v", err)
	}
	return checkRange(source, "review.max_iterations", r.MaxIterations, 1, 20)
}
