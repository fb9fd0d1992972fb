package console

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/setup"
	"github.com/hubbub/hubbub/hub/internal/starters"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

func (v *visit) agents() (page, error) {
	if v.url.Query().Has("new") {
		return v.editor(setup.AgentFile{Loaded: &config.Agent{Memory: true}}, v.who.May(auth.Admin))
	}
	agents, err := v.Agents.Agents(v.who)
	files := v.Config.Now()
	return page{body: agentsPage(agents, files.Problems, files.Unloaded())}, err
}

func (v *visit) agent() (page, error) { return v.editor(v.Setup.Agent(v.who, v.item)) }

// editor is an agent, with what it may be given.
type editor struct {
	setup.AgentFile
	asText                                    bool
	models, tools, publicTools, others, peers []string
	templates                                 []starters.Template
}

func (v *visit) editor(file setup.AgentFile, err error) (page, error) {
	peers, peersErr := v.Peers.List(v.who)
	files, tools := v.Config.Now(), v.Plugins.Catalog().Names(plugin.Tool)
	for _, prefix := range files.ToolPrefixes() {
		tools = append(tools, prefix+"*")
	}
	e := editor{
		AgentFile: file, asText: v.url.Query().Has("text") || file.Problem != "" || file.Loaded == nil,
		models: slices.Sorted(maps.Keys(files.Models)), publicTools: tools,
		tools: slices.Concat(tools, slices.DeleteFunc(slices.Clone(tool.BuiltIn), func(name string) bool { return name == tool.Task })),
	}
	for _, other := range files.Agents {
		if other != file.Loaded {
			e.others = append(e.others, other.Name)
		}
	}
	if file.Name == "" { // An agent hides the template that has its name.
		e.templates = slices.DeleteFunc(starters.Templates(), func(t starters.Template) bool { return files.AgentFile(t.Name).Version != "" })
	}
	for _, p := range peers {
		e.peers = append(e.peers, p.Name)
	}
	return page{title: cmp.Or(file.Name, "New agent"), body: agentPage(e)}, cmp.Or(err, peersErr)
}

func (e editor) operation() string {
	if e.Name == "" {
		return "POST /agents/{name}"
	}
	return post("agents", e.Name)
}

func (e editor) public() config.Public { return *cmp.Or(e.Loaded.Public, &config.Public{}) }

// offered gives the choices, and after them what is chosen and not among them, such as a glob.
func offered(choices, chosen []string) []string {
	all := slices.Clone(choices)
	for _, name := range chosen {
		if !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}

// then is where saving leads. The file's text may have renamed the agent.
func (e editor) then() string {
	if e.asText {
		return "/agents/{name}?text"
	}
	return "/agents/{name}"
}
