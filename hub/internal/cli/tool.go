package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

const maxArguments = 16 << 20

func (a *app) tool() *cobra.Command {
	return group("tool", "See and try the tools",
		local(a, "list", "List the tools", 0, 0, get[[]tool.Tool]("/tools"), a.showTools),
		command("call NAME [JSON]", "Call a tool, or try a plugin's agent or summarizer; - reads the JSON from standard input", 1, 2, a.callTool))
}

func (a *app) callTool(ctx context.Context, args []string) (err error) {
	text := append(args, "{}")[1]
	if text == "-" {
		if text, err = readText(text, maxArguments); err != nil {
			return err
		}
	}
	var arguments json.RawMessage
	if err := json.Unmarshal([]byte(text), &arguments); err != nil {
		return refusal.Invalid.Errorf("the arguments are not JSON: %v", err)
	}
	return a.withBrief(ctx, func(hub client.Client) error {
		output, err := client.Post[json.RawMessage](ctx, hub, client.Path("tools", args[0], "call"), arguments)
		if err != nil {
			return err
		}
		return a.out.json(output)
	})
}

func (a *app) showTools(tools []tool.Tool) {
	table(a, tools, "No tools.", "NAME FROM READ-ONLY DESCRIPTION", func(t tool.Tool) []string {
		summary, _, _ := strings.Cut(t.Description, ". ")
		if t.Held != "" {
			summary = "HELD: " + t.Held
		}
		return []string{t.Name, t.Source, strconv.FormatBool(t.ReadOnly), fmt.Sprintf("%.120s", summary)}
	})
}
