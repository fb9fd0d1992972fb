package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/words"
)

const spaceUsage = "the space's `name`, if there are several"

// docs is the doc commands, with the flag that they share.
type docs struct {
	*app
	space string
}

// shelved makes a doc command.
func shelved[T any](d *docs, use, summary string, arguments int, ask func(shelf, []string) (T, error), show func(T)) *cobra.Command {
	return remote(d.app, use, summary, arguments, func(ctx context.Context, hub client.Client, args []string) (T, error) {
		return ask(shelf{ctx, hub, d.space}, args)
	}, show)
}

// ofProject makes a doc command whose first argument is a project.
func ofProject[T any](d *docs, use, summary string, arguments int, ask func(s shelf, path string, args []string) (T, error), show func(T)) *cobra.Command {
	return shelved(d, use, summary, arguments, func(s shelf, args []string) (none T, err error) {
		p, err := s.project(args[0])
		if err != nil {
			return none, err
		}
		return ask(s, client.Path("projects", p.ID), args[1:])
	}, show)
}

func (a *app) doc() *cobra.Command {
	d := &docs{app: a}
	cmd := group("doc", "Push, read, search and share versioned documents. DOC is PROJECT/TYPE[/VARIANT]",
		d.push(), d.pull(), d.diff(), d.search(), d.subscribe(), d.updates(), d.tasks(),
		ofProject(d, "list PROJECT", "List a project's documents", 1, func(s shelf, path string, _ []string) ([]document.Listed, error) {
			return client.List[document.Listed](s.ctx, s.hub, path+"/documents", 0)
		}, d.showDocuments),
		shelved(d, "log DOC", "List a document's versions", 1, func(s shelf, args []string) ([]document.Version, error) {
			id, err := s.document(args[0])
			if err != nil {
				return nil, err
			}
			return client.List[document.Version](s.ctx, s.hub, pathOf(id)+"/versions", 0)
		}, d.showVersions),
		shelved(d, "publish DOC VERSION", "Publish an agent's draft", 2, func(s shelf, args []string) (document.Receipt, error) {
			id, err := s.document(args[0])
			number, numberErr := strconv.Atoi(args[1])
			if err == nil && numberErr != nil {
				err = refusal.Invalid.Errorf("%q is not the number of a version", args[1])
			}
			if err != nil {
				return document.Receipt{}, err
			}
			return client.Post[document.Receipt](s.ctx, s.hub, "/drafts/publish", api.Publish{DocID: id, Version: number})
		}, d.showReceipt),
		shelved(d, "delete DOC", "Hide a document, and keep its history", 1, func(s shelf, args []string) (document.Receipt, error) {
			id, err := s.document(args[0])
			if err != nil {
				return document.Receipt{}, err
			}
			return client.Call[document.Receipt](s.ctx, s.hub, http.MethodDelete, pathOf(id), nil)
		}, func(document.Receipt) { a.out.printf("Deleted.\n") }),
		d.share(), d.unshare(), d.shares())
	cmd.PersistentFlags().StringVar(&d.space, "space", "", spaceUsage)
	return cmd
}

func (d *docs) push() *cobra.Command {
	var push document.Push
	var base int
	var cmd *cobra.Command
	cmd = shelved(d, "push DOC FILE", "Publish a file, or with - standard input, as a new version", 2, func(s shelf, args []string) (_ document.Receipt, err error) {
		if cmd.Flags().Changed("base") {
			push.Base = &base
		}
		if push.Content, err = readExactly(args[1]); err == nil {
			push.DocID, err = s.document(args[0])
		}
		if push.Project = push.DocID.Project(); err != nil {
			return document.Receipt{}, err
		}
		return unlessUnchanged(client.Post[document.Receipt](s.ctx, s.hub, "/documents", push))
	}, d.showReceipt)
	cmd.Flags().IntVar(&base, "base", 0, "refuse unless the latest is this `version`")
	return withText(cmd, &push.Principal, "principal", "for whom it is pushed")
}

// unlessUnchanged takes a text that the hub already has for a success.
func unlessUnchanged(receipt document.Receipt, err error) (document.Receipt, error) {
	if refused, ok := errors.AsType[*api.Error](err); ok && refused.Code == document.ContentUnchanged {
		id, _ := refused.Details["doc_id"].(string)
		latest, _ := refused.Details["server_version"].(float64)
		return document.Receipt{Version: int(latest), DocID: document.ID(id), Status: "unchanged"}, nil
	}
	return receipt, err
}

func (d *docs) pull() *cobra.Command {
	var version int
	cmd := shelved(d, "pull DOC", "Print a document", 1, func(s shelf, args []string) (document.Content, error) {
		return read[document.Content](s, args[0], fmt.Sprint("?version=", version))
	}, func(c document.Content) {
		d.out.file(c.Text)
		d.progress.stylef(dim, "That is version %d.\n", c.Number)
	})
	cmd.Flags().IntVar(&version, "version", 0, "print this `version`, and not the latest")
	return cmd
}

func (d *docs) diff() *cobra.Command {
	var from, to int
	cmd := shelved(d, "diff DOC", "Print what has changed, for patch", 1, func(s shelf, args []string) (document.Diff, error) {
		return read[document.Diff](s, args[0], fmt.Sprintf("/diff?from=%d&to=%d", from, to))
	}, func(changes document.Diff) { d.out.file(changes.Diff) })
	cmd.Flags().IntVar(&from, "from", 0, "the older `version` (default the one before)")
	cmd.Flags().IntVar(&to, "to", 0, "the newer `version` (default the latest)")
	return cmd
}

func (d *docs) search() *cobra.Command {
	var kind, project string
	var limit int
	cmd := shelved(d, "search QUERY", `Find documents by words, "a phrase", prefix*, AND, OR and NOT`, 1, func(s shelf, args []string) ([]document.Hit, error) {
		space, err := s.space()
		if err != nil {
			return nil, err
		}
		query := url.Values{"q": args, "doc_type": {kind}, "subproject_id": {project}, "limit": {strconv.Itoa(limit)}}
		return client.Get[[]document.Hit](s.ctx, s.hub, client.Path("spaces", space, "search")+"?"+query.Encode())
	}, func(hits []document.Hit) {
		for _, hit := range hits {
			d.out.stylef(bold, "%s/%s, version %d\n", hit.ProjectName, hit.DocID.Name(), hit.Latest)
			d.out.printf("  %s\n", words.OneLine(hit.Snippet))
		}
		if len(hits) == 0 {
			d.progress.printf("Nothing matches.\n")
		}
	})
	cmd.Flags().IntVar(&limit, "limit", 10, "list at most `N`, up to 50")
	return withText(withText(cmd, &kind, "type", "only documents of this type"), &project, "project", "only this project's")
}

func (d *docs) subscribe() *cobra.Command {
	return ofProject(d, "subscribe PROJECT TYPE|DOC", "Have a project told of new versions", 2, func(s shelf, path string, args []string) (_ document.Subscription, err error) {
		target := document.Target{Type: args[0]}
		if strings.Contains(args[0], "/") {
			if target.DocID, err = s.document(args[0]); err != nil {
				return document.Subscription{}, err
			}
			target.Type = ""
		}
		return client.Post[document.Subscription](s.ctx, s.hub, path+"/subscriptions", target)
	}, func(document.Subscription) { d.out.printf("Subscribed.\n") })
}

func (d *docs) showReceipt(r document.Receipt) {
	d.out.printf("Version %d is %s.\n", r.Version, r.Status)
}

func (d *docs) showDocuments(listed []document.Listed) {
	table(d.app, listed, "It has no documents yet.", "DOCUMENT VERSION DRAFT", func(doc document.Listed) []string {
		return []string{doc.DocID.Name(), strconv.Itoa(doc.Latest), strings.TrimPrefix(strconv.Itoa(doc.Draft), "0")}
	})
}

func (d *docs) showVersions(versions []document.Version) {
	table(d.app, versions, "It has no versions.", "VERSION STATUS PUSHED SIZE BY FOR", func(v document.Version) []string {
		return []string{strconv.Itoa(v.Number), v.Status, when(v.Pushed), config.Size(v.Size).String(), v.Actor, v.Principal}
	})
}
