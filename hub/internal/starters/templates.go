package starters

import (
	"fmt"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// DefaultTemplate is for a new agent of which nothing more is said.
const DefaultTemplate = "assistant"

// Template is an agent's file to start from. It loads with only the bundled plugins, and no grants.
type Template struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Text        string `json:"text"`
}

// Templates gives the bundled ones, the default first.
func Templates() []Template {
	return []Template{
		template(DefaultTemplate, "basic/agents/main.yaml"),
		template("researcher", "workflows/agents/researcher.yaml"),
		template("writer", "workflows/agents/writer.yaml"),
		template("reviewer", "workflows/agents/reviewer.yaml"),
		template("analyst", "templates/analyst.yaml"),
		template("colleague", "basic/agents/colleague.yaml"),
	}
}

func template(name, path string) Template {
	var agent config.Agent
	text, err := files.ReadFile(path)
	if err == nil {
		_, err = config.Decode(path, text, &agent)
	}
	if err != nil {
		panic(fmt.Sprintf("the bundled template %s: %v", name, err))
	}
	return Template{name, agent.Description, string(text)}
}
