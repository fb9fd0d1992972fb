package hub_test

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/document"
)

// pages follows a list two at a time, and gives one field of each item.
func (n *node) pages(path, field string) string {
	n.t.Helper()
	var pages []string
	for next := []string{"", ""}; next != nil && len(pages) < 10; {
		at, values := path+"?limit=2&cursor="+url.QueryEscape(next[1]), []string{}
		for _, item := range get[[]fields](n, at) {
			values = append(values, fmt.Sprint(item[field]))
		}
		pages = append(pages, strings.Join(values, " "))
		next = regexp.MustCompile(`Next-Cursor:\[(.+?)]`).FindStringSubmatch(n.request("GET /api"+at, ""))
	}
	return strings.Join(pages, "|")
}

func TestVersionsDocumentsSharesAndTokensComeInPages(t *testing.T) {
	ada, _ := pair(t, nil, nil)
	var last *coder
	for _, name := range []string{"one", "two", "three"} {
		last = ada.onboard("shop", name, "development")
		post[any](ada, "/projects/"+last.project+"/shares", fields{"peer": "bob"})
	}
	for i, name := range []string{"api/订单", "api/a", "api/a", "api/gone", "api/a", "api/b"} {
		last.push(name, fmt.Sprint(i))
	}
	last.says("delete_document", fields{"doc_id": last.doc("api/gone")})

	documents := "/projects/" + last.project + "/documents"
	equal(t, ada.pages(documents, "doc_variant"), "a b|订单")
	equal(t, ada.pages("/documents/"+last.doc("api/a")+"/versions", "version"), "1 2|3")
	equal(t, ada.pages("/shares", "project_name"), "three two|one")
	equal(t, ada.pages("/tokens", "name"), "t2 t1|t0")

	whole, err := client.List[document.Listed](t.Context(), ada.Client, documents, 0)
	if must(t, err); !slices.EqualFunc(whole, asks[document.Listed](last, "list_documents", nil), func(a, b document.Listed) bool { return a.DocID == b.DocID }) {
		t.Errorf("MCP lists other documents than %v", whole)
	}
}
