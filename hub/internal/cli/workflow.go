package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/hub/internal/workflow"
	"github.com/hubbub/hubbub/hub/internal/workflow/template"
)

func (a *app) workflow() *cobra.Command {
	return group("workflow", "Run workflows, and follow their executions",
		a.followed("run NAME [REQUEST]", "Run a workflow, and print its whiteboard. A request of - is read from standard input", 2,
			func(ctx context.Context, hub client.Client, args []string) (_ workflow.Execution, err error) {
				start := workflow.Start{Request: append(args, "")[1]}
				if start.Request == "-" {
					if start.Request, err = readText("-", config.MaxDocument); err != nil {
						return workflow.Execution{}, err
					}
				}
				return client.Post[workflow.Execution](ctx, hub, client.Path("workflows", args[0], "run"), start)
			}),
		remote(a, "catalog", "List the workflows that have loaded", 0, get[[]workflow.Workflow]("/workflows"), a.showWorkflows),
		listing(a, a.withRunning, "list", "List executions, newest first", "/executions", a.showExecutions),
		remote(a, "show ID", "Print an execution's steps and its whiteboard", 1, get[workflow.Detail]("/executions"), func(d workflow.Detail) {
			a.out.stylef(bold, "Execution %s of %s %s. It was started by %s.\n", d.ID, d.Workflow, isIn(d.State), d.Cause)
			if d.Error != "" && !slices.ContainsFunc(d.Steps, func(s workflow.Step) bool { return s.Error != "" }) {
				a.out.printf("  %s\n", indented(d.Error))
			}
			table(a, d.Steps, "", "STEP DOES STATE NOTE", func(s workflow.Step) []string {
				return []string{s.ID, strings.TrimSpace(s.Kind + " " + s.Name), s.State, s.Note()}
			})
			a.out.printf("\n")
			a.showBoard(d, "")
		}),
		remote(a, "cancel ID", "Stop an execution", 1, onExecution("cancel"), func(x workflow.Execution) { a.out.printf("Execution %s is %s.\n", x.ID, x.State) }),
		a.followed("retry ID", "Take a failed execution up from the steps that failed, on the file as it was when it began", 1, onExecution("retry")))
}

func isIn(state string) string {
	if state == workflow.Failed {
		return "has failed"
	}
	return "is " + state
}

func onExecution(verb string) request[workflow.Execution] {
	return func(ctx context.Context, hub client.Client, args []string) (workflow.Execution, error) {
		return client.Post[workflow.Execution](ctx, hub, client.Path("executions", args[0], verb), nil)
	}
}

// followed makes a command that sets an execution going, and waits for its end.
func (a *app) followed(use, summary string, most int, start request[workflow.Execution]) *cobra.Command {
	var leave bool
	cmd := a.connected(use, summary, 1, most, func(ctx context.Context, hub client.Client, args []string) error {
		x, err := start(ctx, hub, args)
		if err != nil {
			return err
		} else if leave {
			return a.print(x, func() { a.out.printf("%s\n", x.ID) })
		}
		d, err := a.awaitExecution(ctx, hub, x.ID)
		if err != nil {
			a.progress.printf("The execution goes on; see `hubbub workflow show %.8s`, or `cancel`.\n", x.ID)
			return err
		} else if err := a.print(d, func() { a.showBoard(d, x.Cause) }); err != nil || d.State == workflow.Completed {
			return err
		} else if a.json { // What it has printed says why.
			return errReported
		} else if d.State == workflow.Failed {
			return fmt.Errorf("%s\n`hubbub workflow retry %.8s` goes on from there, with the same request and the workflow's file as it was", d.Error, d.ID)
		}
		return errors.New("the execution was cancelled")
	})
	cmd.Flags().BoolVar(&leave, "no-wait", false, "print its id, and do not wait")
	return cmd
}

func (a *app) awaitExecution(ctx context.Context, hub client.Client, id string) (d workflow.Detail, err error) {
	told := map[string]string{}
	for !workflow.Final(cmp.Or(d.State, workflow.Running)) {
		began := time.Now()
		// An agent's question does not change the execution, so the wait is short.
		wait, cancel := context.WithTimeout(ctx, time.Second)
		next, err := client.Get[workflow.Detail](wait, hub, fmt.Sprintf("/executions/%s?after=%d", id, d.Seq))
		quiet := err != nil && wait.Err() != nil
		if cancel(); quiet {
			next, err = client.Get[workflow.Detail](ctx, hub, "/executions/"+id)
		}
		if d = next; err != nil {
			return d, err
		}
		for _, s := range d.Steps {
			line := strings.TrimSuffix(s.ID+" "+isIn(s.State)+": "+s.Note(), ": ")
			if told[s.ID] != line && s.State != workflow.Pending && !a.json {
				a.progress.stylef(dim, "%.300s\n", words.OneLine(line))
			}
			told[s.ID] = line
		}
		if quiet || d.State == workflow.Waiting {
			a.tellQuestions(ctx, hub, d, told)
		}
		if !workflow.Final(d.State) { // Asking costs the hub as much as the execution is long.
			time.Sleep(time.Until(began.Add(time.Duration(len(d.Steps)) * 100 * time.Microsecond)))
		}
	}
	return d, nil
}

// tellQuestions points to each new question of an execution, of its runs and of its conversations.
func (a *app) tellQuestions(ctx context.Context, hub client.Client, d workflow.Detail, told map[string]string) {
	questions, _ := client.List[approval.Approval](ctx, hub, "/approvals", 0) // The wait for the execution reports a hub that has gone.
	for _, q := range slices.Backward(questions) {
		if key := "question " + q.ID; told[key] == "" && d.Asks(q) {
			told[key] = q.Title
			a.progress.printf("%s: %.300s\nAnswer with `hubbub approval approve %.8s`, or `reject`; `hubbub approval list` shows it in full.\n", q.Title, visible(words.OneLine(q.Detail)), q.ID)
		}
	}
}

// showBoard prints each key's last value, but for those of one writer.
func (a *app) showBoard(d workflow.Detail, except string) {
	last := map[string]int{}
	for _, w := range d.Writes {
		last[w.Key] = w.Version
	}
	for _, w := range d.Writes {
		if w.Version == last[w.Key] && w.By != except {
			a.out.stylef(bold, "%s", w.Key)
			a.out.stylef(dim, ", by %s\n", words.OneLine(w.By))
			a.out.printf("  %s\n", indented(template.Text(template.Decode(d.Whiteboard[w.Key]))))
		}
	}
}

func (a *app) showWorkflows(all []workflow.Workflow) {
	table(a, all, "No workflows yet. `hubbub init workflows` writes three.", "NAME STEPS STARTS DESCRIPTION", func(w workflow.Workflow) []string {
		starts := []string{"by hand"}
		for _, t := range w.Triggers {
			starts = append(starts, t.String())
		}
		return []string{w.Name, strconv.Itoa(len(w.Steps)), commas(starts), w.Description}
	})
	for _, w := range all {
		if w.Problem != "" {
			a.progress.printf("%s\nUntil that is mended, only its triggers start %s, in its last good version.\n", w.Problem, w.Name)
		}
	}
}

func (a *app) showExecutions(all []workflow.Execution) {
	table(a, all, "No workflow has run yet. `hubbub workflow catalog` lists those that can.", "ID WORKFLOW STATE STARTED BY", func(x workflow.Execution) []string {
		return []string{x.ID, x.Workflow, x.State, when(x.Started), x.Cause}
	})
}
