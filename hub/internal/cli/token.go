package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
)

func (a *app) token() *cobra.Command {
	var wanted auth.NewToken
	create := remote(a, "create NAME", "Make a token, and print it once", 1, func(ctx context.Context, hub client.Client, args []string) (auth.Issued, error) {
		wanted.Name = args[0]
		return client.Post[auth.Issued](ctx, hub, "/tokens", wanted)
	}, func(made auth.Issued) { a.out.printf("%s\n", made.Secret) })
	withText(create, &wanted.Scope, "scope", "read (the default), to look at everything, or admin, to change it too")
	withText(create, &wanted.Space, "space", "in place of a scope: the one space that it can read")
	create.Flags().StringArrayVar(&wanted.Projects, "project", nil, "a project of that space that it can write, or * for all")
	withText(create, &wanted.Agent, "agent", "the public agent whose turns it takes in conversations, in place of a model")
	create.Flags().StringArrayVar(&wanted.Tools, "tool", nil, "a plugin's tool that it can call over MCP")
	create.Flags().StringArrayVar(&wanted.Workflows, "workflow", nil, "a workflow whose webhook it can call")
	create.Flags().StringArrayVar(&wanted.A2A, "a2a", nil, "a served `agent` that it can ask over A2A")
	create.Flags().BoolVar(&wanted.Metrics, "metrics", false, "it can read the metrics")
	return group("token", "Say which programs and browsers may use the hub", create,
		listing(a, a.withRunning, "list", "List the tokens, and the browsers that are signed in, newest first", "/tokens", a.showTokens),
		remote(a, "revoke NAME|ID", "End a token with its browsers, or sign one browser out", 1, remove[auth.Token]("/tokens"),
			func(t auth.Token) { a.out.printf("Revoked %s.\n", t.ID) }))
}

func (a *app) showTokens(tokens []auth.Token) {
	table(a, tokens, "There is only the admin token.", "ID NAME KIND SCOPE MADE", func(t auth.Token) []string {
		return []string{t.ID, t.Name, map[bool]string{true: "browser", false: "token"}[t.Session], t.Scope, when(t.Created)}
	})
}
