package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/setup"
)

func (a *app) model() *cobra.Command {
	return group("model", "Set up the models that agents use", a.modelSet(),
		local(a, "list", "List the models", 0, 0, get[[]setup.Model]("/models"), func(models []setup.Model) {
			table(a, models, "No models. Add one with `hubbub model set default --url URL --model NAME`.", "NAME API URL MODEL KEY", func(m setup.Model) []string {
				return []string{m.Name, m.API, m.URL, m.Model, m.Key}
			})
		}),
		local(a, "test NAME", "Check that a model answers", 1, 1, func(ctx context.Context, hub client.Client, args []string) (setup.Trial, error) {
			return client.Post[setup.Trial](ctx, hub, client.Path("models", args[0], "test"), nil)
		}, func(t setup.Trial) { a.out.printf("It answers in %d ms.\n", t.Milliseconds) }),
		local(a, "remove NAME", "Remove a model that nothing names", 1, 1, remove[setup.Model]("/models"),
			func(m setup.Model) { a.out.printf("Removed %s.\n", m.Name) }))
}

func (a *app) modelSet() *cobra.Command {
	var given setup.ModelFields
	cmd := local(a, "set NAME", "Add a model, or change what the flags name", 1, 1, func(ctx context.Context, hub client.Client, args []string) (old setup.Model, _ error) {
		models, err := client.Get[[]setup.Model](ctx, hub, "/models")
		if err != nil {
			return old, err
		}
		if at := slices.IndexFunc(models, func(m setup.Model) bool { return m.Name == args[0] }); at >= 0 {
			old = models[at]
		}
		fields := setup.ModelFields{API: cmp.Or(given.API, old.API), URL: cmp.Or(given.URL, old.URL), Model: cmp.Or(given.Model, old.Model), Key: cmp.Or(given.Key, old.Key)}
		if given.Key == "none" {
			fields.Key = ""
		}
		return client.Post[setup.Model](ctx, hub, client.Path("models", args[0]), setup.ModelEdit{ModelFields: fields, Version: old.Version})
	}, func(m setup.Model) { a.out.printf("Set %s. Try it with `hubbub model test %[1]s`.\n", m.Name) })
	withText(cmd, &given.API, "api", "openai, as for every compatible server, or anthropic")
	withText(cmd, &given.URL, "url", "where its server is, as in http://127.0.0.1:11434/v1")
	withText(cmd, &given.Model, "model", "the name by which its server knows it")
	withText(cmd, &given.Key, "key", "the name of the secret or the environment variable that holds its key, or none")
	return cmd
}
