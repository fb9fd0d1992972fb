package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

func (a *app) secret() *cobra.Command {
	set := command("set NAME", "Store a secret, read from standard input", 1, 2, a.setSecret)
	return group("secret", "Keep the keys that the hub sends for plugins and models", set,
		local(a, "list", "Name the secrets", 0, 0, get[[]auth.Secret]("/secrets"), func(secrets []auth.Secret) {
			table(a, secrets, "No secrets.", "NAME SET", func(s auth.Secret) []string { return []string{s.Name, when(s.Set)} })
		}),
		local(a, "remove NAME", "Forget a secret", 1, 1, remove[auth.Secret]("/secrets"),
			func(s auth.Secret) { a.out.printf("Removed %s.\n", s.Name) }))
}

func (a *app) setSecret(ctx context.Context, args []string) error {
	if len(args) > 1 {
		return refusal.Invalid.Errorf("a secret is read from standard input, since arguments show in the shell's history and to other users")
	}
	value, err := a.readSecret(ctx)
	if err != nil {
		return err
	}
	return a.withBrief(ctx, func(hub client.Client) error {
		set, err := client.Post[auth.Secret](ctx, hub, client.Path("secrets", args[0]), api.SecretValue{Value: value})
		if err != nil {
			return err
		}
		return a.print(set, func() { a.out.printf("Set %s.\n", set.Name) })
	})
}

func (a *app) readSecret(ctx context.Context) (string, error) {
	if !interactive() {
		return readText("-", 2*auth.MaxSecret)
	}
	screen := int(os.Stdin.Fd())
	state, err := term.GetState(screen)
	if err != nil {
		return "", err
	}
	defer a.progress.printf("\n")
	defer term.Restore(screen, state) //nolint:errcheck // It matters only after an interrupt, and then nothing more can be done.
	a.progress.printf("The secret, which will not show: ")
	return await(ctx, func() (string, error) {
		secret, err := term.ReadPassword(screen)
		return string(secret), err
	})
}
