package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/config"
)

func (a *app) schema() *cobra.Command {
	return command("schema "+strings.Join(config.Kinds(), "|"), "Print the JSON Schema of a kind of YAML file, for your editor", 1, 1,
		func(_ context.Context, args []string) error {
			schema, err := config.Schema(args[0])
			if err != nil {
				return err
			}
			return a.out.json(schema)
		})
}
