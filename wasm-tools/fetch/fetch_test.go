package fetch_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/sdk/sdktest"
	"github.com/hubbub/hubbub/wasm-tools/fetch"
)

type answer struct {
	status     int
	kind, body string
}

func (a answer) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", a.kind)
	w.WriteHeader(a.status)
	_, _ = io.WriteString(w, a.body)
}

// fetch takes further arguments as JSON members, each after a comma.
func (a answer) fetch(t *testing.T, arguments string) (string, error) {
	t.Helper()
	return sdktest.Hub{Plugin: fetch.Plugin, HTTP: a}.Tool(t, "fetch_url", `{"url":"https://shop.test/"`+arguments+`}`)
}

func TestEachKindOfContentKeepsItsMeaning(t *testing.T) {
	late := strings.Repeat(" ", 2000)
	for name, c := range map[string]struct {
		answer
		want string
	}{
		"page":                  {answer{200, "text/html", "<title>T</title><h1>a</h1>"}, `"title":"T","text":"# a"`},
		"charset in the header": {answer{200, "text/plain; charset=GBK", "\xc6\xb7"}, `"text":"品"`},
		"charset in the page":   {answer{200, "text/html", "<meta charset=shift_jis>\x95\x69"}, `"text":"品"`},
		"JSON is UTF-8":         {answer{200, "application/ld+json", late + `["é", 9007199254740993]`}, `"json":["é",9007199254740993]`},
		"undeclared UTF-8":      {answer{200, "text/html", late + "5 €"}, `"text":"5 €"`},
		"declared Latin-1":      {answer{200, "text/html", "<meta charset=latin1>caf\xe9"}, `"text":"café"`},
		"undeclared Latin-1":    {answer{200, "text/plain", "caf\xe9"}, `"text":"caf` + "\ufffd" + `","note":"each ` + "\ufffd" + ` stands for a character that was lost: the page may not declare its true character set"`},
		"byte-order mark":       {answer{200, "application/json", "\ufeff[1]"}, `"json":[1]`},
		"broken JSON":           {answer{200, "application/json", "[1,"}, `"text":"[1,"`},
		"no type":               {answer{200, "", "a"}, `"text":"a"`},
		"no body":               {answer{200, "text/html", ""}, `"note":"the page has no text"`},
		"too deep":              {answer{200, "text/html", "a" + strings.Repeat("<b>", 30_000)}, `"text":"a","note":"the text stops early: the page is too complex (elements nested over 20000 deep)"`},
	} {
		if got, err := c.fetch(t, ""); err != nil || got != `{"url":"https://shop.test/",`+c.want+`}` {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		answer
		arguments, want string
	}{
		{answer{404, "text/html", "<h1>No such</h1>part"}, "", "https://shop.test/ answered with status 404: # No such part"},
		{answer{429, "application/json", `{"wait":5}`}, "", `status 429: {"wait":5}`},
		{answer{500, "image/png", "x"}, "", "status 500"},
		{answer{200, "application/pdf", "%PDF"}, "", "this is application/pdf, not a page"},
		{answer{200, "text/plain", "PK\x03\x04\x00"}, "", "binary data"},
		{answer{200, "text/plain", "abc"}, `,"offset":3`, "past the end: the text has 3 bytes"},
		{answer{}, `,"limit":500001`, "limit must be"},
		{answer{}, `,"url":"shop.test"`, "starts with http://"},
	} {
		if _, err := c.fetch(t, c.arguments); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestPagesJoinWithNoCharacterLostOrSplit(t *testing.T) {
	const want = "a品🙂\n\n- é b"
	for limit := 1; limit <= len(want)+1; limit++ {
		var joined strings.Builder
		for offset, more := 0, true; more; more = offset > 0 {
			output, err := answer{200, "text/html; charset=utf-8", "a品🙂<ul><li>é b"}.fetch(t, fmt.Sprintf(`,"offset":%d,"limit":%d`, offset, limit))
			var page struct {
				Text string
				Next int `json:"next_offset"`
			}
			if err != nil || json.Unmarshal([]byte(output), &page) != nil || len(page.Text) > limit+3 {
				t.Fatal(output, err)
			}
			joined.WriteString(page.Text)
			offset = page.Next
		}
		if joined.String() != want {
			t.Errorf("limit %d: got %q", limit, &joined)
		}
	}
}
