package console

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"sync"

	"github.com/a-h/templ"

	"github.com/hubbub/hubbub/hub/internal/console/markdown"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/words"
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
	document.History
	owner document.Project
	view  string
	diff  document.Diff
}

func (v *visit) document() (_ page, err error) {
	ref, query := document.Ref{DocID: document.ID(v.item)}, v.url.Query()
	p := paper{view: cmp.Or(query.Get("view"), rendered)}
	listed := 1
	if p.view == history {
		listed = 500
	}
	if p.History, err = v.Documents.History(v.who, ref, listed); err != nil {
		return page{}, err
	}
	number, _ := strconv.Atoi(query.Get("version"))
	if p.Deleted {
		number = cmp.Or(number, p.Newest[0].Number)
	}
	var errs [3]error
	p.Content, errs[0] = v.Documents.Get(v.who, ref, number)
	p.owner, errs[1] = v.Documents.Project(v.who, ref.DocID.Project())
	if p.view == changes {
		p.diff, errs[2] = v.Documents.Diff(v.who, ref, 0, p.Number)
	}
	follow := func() error {
		return v.onChange(v.ctx, func() (bool, error) {
			now, failure := v.Documents.History(v.who, ref, 1) // Opening it anew shows the failure.
			return failure != nil || now.Newest[0].Number != p.Newest[0].Number || now.Latest != p.Latest || now.Deleted != p.Deleted, nil
		})
	}
	return page{title: p.owner.Name + "/" + ref.DocID.Name(), body: documentPage(p), follow: follow}, cmp.Or(errs[:]...)
}

func pathOf(id document.ID) string { return document.URLOf("", id)[len("/api"):] }

func viewOf(id document.ID, view string, number int) string {
	return fmt.Sprintf("%s?view=%s&version=%d", pathOf(id), view, number)
}

// shownOf is as much of a text as a page takes.
func shownOf(text string) string { return words.Cut(text, 512<<10) }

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
