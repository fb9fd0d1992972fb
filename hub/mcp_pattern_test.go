package hub_test

import "testing"

func TestPatternThatMatchesNoneOfAServersToolsIsReported(t *testing.T) {
	server := newMCPServer(nil)
	offerText(server, plainTool("search"), "found")
	n := newMCPNode(t, "s: {url: "+serveMCP(t, server, true)+"}")
	n.write("agents/rep.yaml", "tools:\n- s_se*\n- s_serch")
	n.write("workflows/flow.yaml", "steps: [{id: a, tool: s_find}]")
	contains(t, n.problems(), "!unknown tool")
	n.toolsByName()
	contains(t, n.problems(), "agents/rep.yaml:3: unknown tool", "did you mean", "workflows/flow.yaml:1: unknown tool", "!s_se*")
}
