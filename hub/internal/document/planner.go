package document

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Answer is the Planner's.
type Answer struct {
	Answer string `json:"answer"`
}

// Ask puts a question to the Planner, which can read that space and nothing else.
func (d *Documents) Ask(ctx context.Context, who auth.Caller, space, question string, first []ID) (Answer, error) {
	text := question
	if len(first) > 0 {
		text += fmt.Sprintf("\n\nBegin with these documents: %v", first)
	}
	answer, err := d.consult(ctx, who, space, question, text)
	return Answer{answer}, err
}

func (d *Documents) consult(ctx context.Context, who auth.Caller, space, asked, prompt string) (string, error) {
	in, err := d.Space(who, space)
	files := d.config.Recent()
	planner, plannerErr := agent.Find(files, agent.Planner)
	switch {
	case err != nil:
		return "", err
	case who.Scope == auth.Read:
		return "", refusal.Forbidden.Errorf("a read-only token cannot have the hub call a model")
	case strings.TrimSpace(asked) == "":
		return "", refusal.Invalid.Errorf("there is nothing to ask")
	case len(prompt) > int(files.Limits.Message):
		return "", refusal.TooLarge.Errorf("that is over %s (limits.message)", files.Limits.Message)
	case plannerErr != nil: // Its fault may quote the file, which is not for this caller.
		return "", NoModel.Errorf("the Planner's file has a fault; `hubbub check` on the hub says what")
	}
	if _, err := files.Model(planner.Model); planner.Model != "" && err != nil {
		return "", NoModel.Errorf("the Planner needs a model named %s, and the hub has none; all the other tools work without", planner.Model)
	}
	origin := agent.Origin{What: "a question from " + who.Name}
	if who.Scope != auth.Admin {
		origin.Account = d.agents.PeerAccount("planner/"+who.Name, "the questions of "+who.Name)
	}
	answer, err := d.agents.Consult(ctx, agent.Request{Agent: agent.Planner, Text: prompt, Space: in.ID}, origin)
	if err != nil {
		return "", refusal.Unreachable.Errorf("the Planner gave no answer: %v", err)
	}
	return answer.Text, nil
}

// Plan is the projects that the Planner proposes. Nothing of it is saved.
type Plan struct {
	Description string     `json:"description"`
	Proposals   []Proposal `json:"proposals"`
}

// Proposal is a project that a Plan would add.
type Proposal struct {
	Name      string   `json:"name"`
	Type      string   `json:"type"`
	Documents []string `json:"suggested_docs"`
}

// Plan has the Planner split a piece of work into projects.
func (d *Documents) Plan(ctx context.Context, who auth.Caller, space, description string) (Plan, error) {
	answer, err := d.consult(ctx, who, space, description, fmt.Sprintf("Propose the projects that this work needs, beside those that exist:\n\n%s\n\n"+
		`Reply with one JSON array and nothing else: [{"name": "kebab-case", "type": "development, testing or ops", "suggested_docs": [TYPE]}]. `+
		"The types of document are %s.", description, strings.Join(Types, ", ")))
	if err != nil {
		return Plan{}, err
	}
	proposals, ok := proposalsIn(answer)
	if !ok {
		return Plan{}, refusal.Unreachable.Errorf("the model's answer holds no list of projects; it wrote: %.500s", answer)
	}
	return Plan{description, proposals}, nil
}

// proposalsIn finds the list in an answer, which a model may have wrapped in words or a fence.
func proposalsIn(answer string) (proposals []Proposal, ok bool) {
	for tries := range 20 {
		at := strings.IndexByte(answer, '[')
		if at < 0 {
			break
		}
		answer = answer[at:]
		var found []Proposal
		if json.NewDecoder(strings.NewReader(answer)).Decode(&found) == nil && !slices.ContainsFunc(found, func(p Proposal) bool { return p.Name == "" }) &&
			(len(found) > 0 || tries == 0) {
			for i := range found {
				found[i].Documents = append([]string{}, found[i].Documents...)
			}
			return found, true
		}
		answer = answer[1:]
	}
	return nil, false
}
