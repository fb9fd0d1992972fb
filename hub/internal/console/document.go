package console

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/a-h/templ"

	"github.com/hubbub/hubbub/hub/internal/console/markdown"
	"github.com/hubbub/hubbub/hub/internal/document"
)

// The views of a document.
const (
	rendered = "rendered"
	source   = "source"
	changes  = "changes"
	history  = "history"
)

// paper is one version of a document, in one view.
type paper struct {
	document.Content
	owner    document.Project
	versions []document.Version
	view     string
	diff     document.Diff
	deleted  bool
}

func (v *visit) document() (_ page, err error) {
	ref, query := document.Ref{DocID: document.ID(v.item)}, v.url.Query()
	p := paper{view: cmp.Or(query.Get("view"), rendered)}
	standing := func() (versions []document.Version, deleted bool, err error) {
		versions, _, err = v.Documents.Versions(v.who, ref, 0, math.MaxInt)
		listed, _, _ := v.Documents.ListFrom(v.who, ref.DocID.Project(), ref.DocID.Name(), 1) // It fails only if that has.
		return versions, !slices.ContainsFunc(listed, func(doc document.Listed) bool { return doc.DocID == ref.DocID }), err
	}
	if p.versions, p.deleted, err = standing(); err != nil {
		return page{}, err
	}
	number, _ := strconv.Atoi(query.Get("version"))
	if p.deleted {
		number = cmp.Or(number, p.versions[len(p.versions)-1].Number)
	}
	var errs [3]error
	p.Content, errs[0] = v.Documents.Get(v.who, ref, number)
	p.owner, errs[1] = v.Documents.Project(v.who, ref.DocID.Project())
	if p.view == changes {
		p.diff, errs[2] = v.Documents.Diff(v.who, ref, 0, p.Number)
	}
	follow := func() error {
		return v.onChange(v.ctx, func() (bool, error) {
			versions, deleted, _ := standing() // Opening it anew shows the failure.
			return !slices.Equal(versions, p.versions) || deleted != p.deleted, nil
		})
	}
	return page{title: p.owner.Name + "/" + ref.DocID.Name(), body: documentPage(p), follow: follow}, cmp.Or(errs[:]...)
}

func pathOf(id document.ID) string { return document.URLOf("", id)[len("/api"):] }

func viewOf(id document.ID, view string, number int) string {
	return fmt.Sprintf("%s?view=%s&version=%d", pathOf(id), view, number)
}

// shownOf is as much of a text as a page takes.
func shownOf(text string) string { return strings.ToValidUTF8(text[:min(len(text), 512<<10)], "") }

// structured matches the start of JSON, or of YAML, which Markdown would garble.
var structured = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x{feff}?\s*(?:(\{|\[\s*[{"\d])|(?:#.*\s+)*[a-z_][\w.-]*:(?: .*)?\s*\n\s*(?:- )?[\w."/-]+:\s)`)
})

func (p paper) body() templ.Component {
	text, language := shownOf(p.Text), ""
	if start := structured().FindStringSubmatch(text[:min(len(text), 4<<10)]); start != nil {
		language = map[bool]string{true: "yaml", false: "json"}[start[1] == ""]
	}
	switch {
	case p.view == changes:
		return templ.Raw(markdown.Code("diff", shownOf(p.diff.Diff)))
	case p.view == source || language != "":
		return templ.Raw(markdown.Code(language, text))
	}
	return prose(text)
}
