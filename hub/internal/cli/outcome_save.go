package cli

import (
	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
)

func (a *app) conversationSave() *cobra.Command {
	d := &docs{app: a}
	return withText(shelved(d, "save ID PROJECT/TYPE[/VARIANT]", "Publish the outcome as a document's next version", 2, func(s shelf, args []string) (document.Receipt, error) {
		id, err := s.document(args[1])
		if err != nil {
			return document.Receipt{}, err
		}
		return unlessUnchanged(client.Post[document.Receipt](s.ctx, s.hub, client.Path("conversations", args[0], "save"), conversation.Place{Project: id.Project(), Name: id.Name()}))
	}, d.showReceipt), &d.space, "space", spaceUsage)
}
