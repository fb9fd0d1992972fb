package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/words"
)

const (
	maxSummaryFile = 1 << 20
	maxExportFile  = 4 << 30
)

// outcomeCommands are the commands of conversation for when the talk has ended.
func (a *app) outcomeCommands() []*cobra.Command {
	var (
		approve api.Approve
		reject  api.Reject
		reopen  api.Reopen
	)
	reopening := a.supervise("reopen", "Drop the outcome, and give the agents more rounds", &reopen)
	reopen.Rounds = reopening.Flags().Int("rounds", conversation.MoreRounds, "how many more")
	return []*cobra.Command{
		withText(a.supervise("approve", "Sign the outcome that you were last shown", &approve), &approve.Digest, "digest", "sign only the outcome with this digest"),
		withText(a.supervise("reject", "Send the outcome back", &reject), &reject.Comment, "comment", "what the peer is told"),
		a.conversationEdit(),
		reopening,
		a.conversationExport(),
		a.conversationSave(),
		command("verify FILE", "Check an exported file and its signatures, with no hub", 1, 1, a.verify),
	}
}

func (a *app) conversationEdit() *cobra.Command {
	var summary, file string
	cmd := a.change("edit ID", "Replace the summary, in $EDITOR unless it is given, and submit the outcome anew", 1,
		func(ctx context.Context, hub client.Client, args []string) (_ any, err error) {
			if file != "" {
				summary, err = readText(file, maxSummaryFile)
			} else if summary == "" {
				summary, err = a.editSummary(ctx, hub, args[0])
			}
			return api.Edit{Summary: strings.ReplaceAll(summary, "\r\n", "\n")}, err
		})
	withText(withText(cmd, &summary, "summary", "the new summary"), &file, "file", "a file that holds it, or - for standard input")
	cmd.MarkFlagsMutuallyExclusive("summary", "file")
	return cmd
}

// editSummary leaves its draft in place, so that a refused edit loses nothing.
func (a *app) editSummary(ctx context.Context, hub client.Client, id string) (string, error) {
	editor := strings.Fields(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	if len(editor) == 0 {
		return "", refusal.Invalid.Errorf("give the new summary with --summary or --file, or set EDITOR")
	}
	now, err := client.Get[conversation.Transcript](ctx, hub, client.Path("conversations", id))
	if err != nil {
		return "", err
	}
	if now.Outcome == nil || !conversation.UnderReview(now.State) {
		return "", refusal.Conflict.Errorf("conversation %s is %s, and has no outcome to edit", now.ID, now.State)
	}
	draft, err := os.CreateTemp("", "hubbub-summary-*.md")
	if err != nil {
		return "", err
	}
	_, err = draft.WriteString(harmless(now.Outcome.Summary) + "\n")
	cmd := exec.Command(editor[0], append(editor[1:], draft.Name())...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := errors.Join(err, draft.Close(), cmd.Run()); err != nil {
		return "", fmt.Errorf("editing %s: %w", draft.Name(), err)
	}
	a.progress.printf("Your text is kept in %s.\n", draft.Name())
	return readText(draft.Name(), maxSummaryFile)
}

func (a *app) conversationExport() *cobra.Command {
	var format, output string
	cmd := a.connected("export ID", "Write a conversation as a signed file", 1, 1, func(ctx context.Context, hub client.Client, args []string) error {
		if format = strings.ToLower(format); format == "" && (a.json || strings.HasSuffix(strings.ToLower(output), ".json")) {
			format = conversation.JSON
		} else if format == "" || format == "md" {
			format = conversation.Markdown
		}
		now, err := client.Get[conversation.Transcript](ctx, hub, client.Path("conversations", args[0]))
		if err == nil && now.Pending && now.Side == "responder" {
			a.progress.printf("%s keeps the log and is offline, so the export lacks what you have done since it left.\n", now.Peer)
		}
		file, err := hub.Download(ctx, client.Path("conversations", args[0], "export")+"?format="+url.QueryEscape(format))
		if err == nil && output != "" {
			return os.WriteFile(output, file, 0o600)
		}
		a.out.file(string(file))
		return cmp.Or(err, a.out.err)
	})
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write (default standard output)")
	return withText(cmd, &format, "format", "markdown or json (default markdown, or json with --json or a .json file)")
}

func (a *app) verify(_ context.Context, args []string) error {
	text, err := readText(args[0], maxExportFile)
	if err != nil {
		return err
	}
	document, err := conversation.Verify([]byte(text))
	if err != nil {
		return fmt.Errorf("%s does not verify: %w", args[0], err)
	}
	document.Proof = ""
	return a.print(document, func() {
		a.out.printf("%s is intact. Conversation %s is %s.\n", args[0], document.ID, document.State)
		table(a, document.Hubs[:], "", "HUB ID SIGNED", func(hub conversation.Signer) []string {
			var signed []string
			if hub.Exported {
				signed = append(signed, "this export")
			}
			if hub.Approved {
				signed = append(signed, "the outcome and transcript")
			}
			return []string{hub.Name, hub.ID, cmp.Or(commas(signed), "nothing")}
		})
		if late := document.Late(); late > 0 {
			a.out.printf("No approval covers the %s, for which only the exporter vouches.\n", words.Count(late, "late message"))
		}
		a.progress.printf("Anyone can give a hub any name, so compare the ids with `hubbub status` and `hubbub peer list`.\n")
	})
}
