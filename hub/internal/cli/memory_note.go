package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/memory"
)

// noteFlags are what add and edit have in common.
type noteFlags struct {
	memory.Addition
	relations []string
}

func (n *noteFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&n.Kind, "kind", "", "the `kind`: episodic (what happened), semantic (what is so; a new note's default) or procedural (how to)")
	flags.IntVar(&n.Importance, "importance", 0, "`N` from 1 to 5, and 3 for a new note. The higher, the later it fades, and 5 never")
	flags.StringVar(&n.Due, "due", "", "the `time` of a reminder, such as '2027-03-01 14:30', 'tomorrow 9:00' or 'in 2h'")
	flags.StringArrayVar(&n.Entities, "entity", nil, "the `name` of someone or something that it is about (repeats)")
	flags.StringArrayVar(&n.relations, "relation", nil, "a `relation` for the graph, as in 'Ada|works at|Acme' (repeats)")
	flags.BoolVar(&n.Team, "team", false, "publish it to the hub's other agents")
}

// read comes before the home is opened, since the command that feeds standard input may need that too.
func (n *noteFlags) read(cmd *cobra.Command, text string) (err error) {
	if cmd.Flags().Changed("importance") && n.Importance == 0 { // The hub would take that for none.
		return errors.New("a note's importance is from 1 to 5, and not 0")
	}
	n.Relations = []memory.Relation{}
	for _, written := range n.relations {
		if parts := strings.Split(written, "|"); len(parts) == 3 {
			n.Relations = append(n.Relations, memory.Relation{Subject: parts[0], Predicate: parts[1], Object: parts[2]})
		} else if written != "" {
			return fmt.Errorf("%.80q is not a relation; write three parts, as in 'Ada|works at|Acme'", written)
		}
	}
	if n.Text = text; text == "-" {
		n.Text, err = readText("-", config.MaxDocument)
	}
	return err
}

func (a *app) memoryAdd() (cmd *cobra.Command) {
	var note noteFlags
	cmd = command("add AGENT TEXT", "Give an agent a note. A text of - is read from standard input", 2, 2, func(ctx context.Context, args []string) error {
		if args[0] == memory.Team {
			return errors.New("each of the team's notes is one agent's; name that agent, and add --team")
		} else if err := note.read(cmd, args[1]); err != nil {
			return err
		}
		return a.writeNote(ctx, memoriesOf(args[0]), note.Addition)
	})
	note.register(cmd)
	cmd.Flags().StringArrayVar(&note.Replaces, "replaces", nil, "the `id` of a note that it supersedes (repeats)")
	return cmd
}

func (a *app) memoryEdit() (cmd *cobra.Command) {
	var note noteFlags
	cmd = command("edit ID [TEXT]", "Correct a note. What you leave out stays", 1, 2, func(ctx context.Context, args []string) error {
		if err := note.read(cmd, append(args, "")[1]); err != nil {
			return err
		}
		given := cmd.Flags().Changed
		correction := memory.Correction{
			Text: only(len(args) == 2, &note.Text), Kind: only(given("kind"), &note.Kind), Importance: only(given("importance"), &note.Importance),
			Entities: only(given("entity"), &note.Entities), Relations: only(given("relation"), &note.Relations),
			Due: only(given("due"), &note.Due), Team: only(given("team"), &note.Team),
		}
		if correction == (memory.Correction{}) {
			return errors.New("nothing is to change; give a new text, or one of the flags in `hubbub memory edit --help`")
		}
		return a.writeNote(ctx, client.Path("memories", args[0]), correction)
	})
	cmd.Long = cmd.Short + ". A text of - is read from standard input.\n" +
		"--entity and --relation replace the whole list. An empty one of those, or of --due, clears it, and --team=false withdraws the note from the team."
	note.register(cmd)
	return cmd
}

func only[T any](given bool, value *T) *T {
	if given {
		return value
	}
	return nil
}

func (a *app) writeNote(ctx context.Context, path string, change any) error {
	return a.withMemories(ctx, func(hub client.Client) error {
		note, err := client.Post[memory.Memory](ctx, hub, path, change)
		if err != nil {
			return err
		}
		if _, err := a.connect(); err != nil && !note.Due.IsZero() && note.Reminder == "" {
			defer a.progress.printf("The reminder comes only while the hub runs; start it with `hubbub serve`.\n")
		}
		return a.print(note, func() { a.showMemory(note) })
	})
}
