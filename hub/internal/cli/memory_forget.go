package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/words"
)

func (a *app) memoryForget() *cobra.Command {
	var all, yes bool
	cmd := recalling(a, "forget {[AGENT] ID | AGENT --all}", "Delete a memory and whatever repeats it, or all that an agent remembers", 1, 2,
		func(ctx context.Context, hub client.Client, args []string) (_ memory.Forgotten, err error) {
			var path string
			if all {
				path, err = a.everyMemory(ctx, hub, args, yes)
			} else {
				path, err = oneMemory(ctx, hub, args)
			}
			if err != nil {
				return memory.Forgotten{}, err
			}
			return client.Call[memory.Forgotten](ctx, hub, http.MethodDelete, path, nil)
		}, func(gone memory.Forgotten) {
			a.out.printf("Forgot %s and %s.\n", words.Count(gone.Notes, "note"), words.Count(gone.Messages, "message"))
			if gone.Answers > 0 {
				a.out.printf("Also forgot %s that repeated it.\n", words.Count(gone.Answers, "answer"))
			}
		})
	cmd.Flags().BoolVar(&all, "all", false, "delete all of the agent's notes and messages")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do that without asking")
	return cmd
}

// findShelf fails for a name that has neither an agent nor memories.
func findShelf(ctx context.Context, hub client.Client, agent string) error {
	_, err := client.Get[memory.Status](ctx, hub, memoriesOf(agent)+"/status")
	return err
}

// everyMemory gives the path of all of an agent's, once the person has agreed to lose them.
func (a *app) everyMemory(ctx context.Context, hub client.Client, args []string, yes bool) (string, error) {
	agent := args[0]
	if len(args) > 1 {
		return "", errors.New("give an id or --all, and not both")
	}
	switch err := findShelf(ctx, hub, agent); {
	case err != nil:
		return "", err
	case yes, agent == memory.Team: // The hub refuses the second, and says why.
	case !interactive():
		return "", refusal.Forbidden.Errorf("nothing was forgotten; to delete all that %s remembers, for good, run this again with --yes", agent)
	case !a.answers(ctx, false, "Delete all that %s remembers? It cannot be undone.", agent):
		return "", refusal.Forbidden.Errorf("nothing was forgotten")
	}
	return memoriesOf(agent), nil
}

// oneMemory gives the path of the one that is named.
func oneMemory(ctx context.Context, hub client.Client, args []string) (string, error) {
	if len(args) == 1 && findShelf(ctx, hub, args[0]) == nil { // A name such as ada can also start an id.
		return "", fmt.Errorf("%s names an agent; add the id of a memory from `hubbub memory list %[1]s`, or --all", args[0])
	}
	m, err := client.Get[memory.Memory](ctx, hub, client.Path("memories", args[len(args)-1]))
	if owner := args[0]; err == nil && len(args) == 2 && !strings.EqualFold(m.Agent, owner) && (owner != memory.Team || !m.Team) {
		err = refusal.NotFound.Errorf("the %s %s is %s's, and not %s's, so nothing was forgotten", m.Type, m.ID, m.Agent, owner)
	}
	return client.Path("memories", m.ID), err
}
