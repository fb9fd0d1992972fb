package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/protocol/wire"
)

// offerCompletions lets a shell complete the arguments of a command, and of those under it, by what its usage line calls them.
func (a *app) offerCompletions(cmd *cobra.Command) {
	for _, inner := range cmd.Commands() {
		a.offerCompletions(inner)
	}
	if cmd.Flags().Lookup("agent") != nil {
		_ = cmd.RegisterFlagCompletionFunc("agent", func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			return a.namesOf(cmd.Context(), "agent"), cobra.ShellCompDirectiveNoFileComp
		})
	}
	if !cmd.HasSubCommands() {
		cmd.ValidArgsFunction = a.completeArgument
	}
}

func (a *app) completeArgument(cmd *cobra.Command, before []string, _ string) ([]string, cobra.ShellCompDirective) {
	usage := strings.Fields(cmd.Use)[1:]
	if len(before) >= len(usage) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	word := strings.Trim(usage[len(before)], "[]")
	kind := strings.ToLower(word)
	if word == "NAME" && cmd.Name() != "new" {
		kind = cmd.Parent().Name()
	}
	switch {
	case slices.Contains([]string{"agent", "peer", "plugin", "tool", "workflow"}, kind):
		return a.namesOf(cmd.Context(), kind), cobra.ShellCompDirectiveNoFileComp
	case word == kind && strings.Contains(word, "|"):
		return strings.Split(word, "|"), cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveDefault
}

// namesOf asks the running hub. A person is waiting at a prompt, so a hub that is slow or absent has none.
func (a *app) namesOf(ctx context.Context, kind string) (names []string) {
	hub, err := a.connect()
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	all, _ := client.Get[[]struct{ Name string }](ctx, hub, "/"+kind+"s")
	for _, one := range all {
		// Cobra's scripts let the shell expand what they are given, and the hub may be another's.
		if wire.ValidName(one.Name) {
			names = append(names, one.Name)
		}
	}
	return names
}
