// Package fetch is the bundled tool fetch_url, which reads a web page as text.
// It only sends GET requests, under its http grant, and holds one page of text at a time.
package fetch

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/url"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/fetch/readable"
)

// Plugin supplies fetch_url.
var Plugin = sdk.Plugin{
	sdk.Tool("fetch_url", "Get a web page as Markdown, or a JSON or text file as it is. It runs no JavaScript.", run).ReadOnly(),
}

const (
	defaultLimit = 20_000
	// maxLimit fits a tool's result even if JSON escapes every byte with six.
	maxLimit = 500_000
	// excerptSize is how much of a failure's body is quoted.
	excerptSize = 500
	// declarationSize is how far into a page its character set may be declared.
	declarationSize = 1024
)

type request struct {
	URL    string `json:"url" jsonschema:"An http:// or https:// address."`
	Offset int    `json:"offset,omitempty" jsonschema:"Where to go on from: the next_offset of the previous result."`
	Limit  int    `json:"limit,omitempty" jsonschema:"The most bytes of text to return. Default 20000, at most 500000."`
}

type result struct {
	// URL is where the last redirect led.
	URL        string          `json:"url"`
	Title      string          `json:"title,omitempty"`
	Text       string          `json:"text,omitempty"`
	JSON       json.RawMessage `json:"json,omitempty"`
	NextOffset int             `json:"next_offset,omitempty"`
	Note       string          `json:"note,omitempty"`
}

func run(ctx context.Context, r request) (*result, error) {
	if r.Limit < 0 || r.Limit > maxLimit || r.Offset < 0 {
		return nil, fmt.Errorf("limit must be from 1 to %d, and offset 0 or more", maxLimit)
	}
	if address, err := url.Parse(r.URL); err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%.200q is not an address that starts with http:// or https://", r.URL)
	}
	response, err := sdk.Fetch(ctx, &sdk.Request{Url: r.URL, Headers: []*sdk.Header{
		{Name: "Accept", Value: "text/html, application/json, text/*;q=0.9, */*;q=0.1"},
	}})
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.Status/100 != 2 {
		return nil, failure(response)
	}
	res, err := read(response, &window{offset: r.Offset, limit: cmp.Or(r.Limit, defaultLimit)})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", response.URL, err)
	}
	return res, nil
}

// failure quotes the body where it can, since that often says what to do.
func failure(response *sdk.Response) error {
	message := fmt.Sprintf("%s answered with status %d", response.URL, response.Status)
	if res, err := read(response, &window{limit: excerptSize}); err == nil && len(res.Text)+len(res.JSON) > 0 {
		message += ": " + strings.Join(strings.Fields(res.Text+string(res.JSON)), " ")
	}
	return errors.New(message)
}

func read(response *sdk.Response, page *window) (*result, error) {
	kind, text, err := open(response)
	if err != nil {
		return nil, err
	}
	res := &result{URL: response.URL}
	if isHTML(kind) {
		res.Title, err = readable.Write(page, text, response.URL)
	} else {
		_, err = io.Copy(page, text)
	}
	if errors.Is(err, readable.ErrTooComplex) {
		res.Note = "the text stops early: " + err.Error()
	} else if err != nil && !errors.Is(err, errFull) {
		return nil, err
	}
	if res.Text, res.NextOffset, err = page.text(); err != nil {
		return nil, err
	}
	if res.Note == "" && strings.Contains(res.Title+res.Text, "\ufffd") {
		res.Note = "each \ufffd stands for a character that was lost: the page may not declare its true character set"
	}
	switch whole := page.offset == 0 && res.NextOffset == 0; {
	case strings.Contains(res.Text, "\x00"):
		return nil, errors.New("this is binary data, not text")
	case whole && strings.HasSuffix(kind, "json") && json.Valid([]byte(res.Text)):
		res.Text, res.JSON = "", json.RawMessage(res.Text)
	case res.Text == "" && res.Note == "":
		res.Note = "the page has no text"
	}
	return res, nil
}

// open gives a response's media type, and its body as UTF-8.
func open(response *sdk.Response) (kind string, text io.Reader, err error) {
	contentType := cmp.Or(response.Header("Content-Type"), "text/plain")
	kind, parameters, _ := mime.ParseMediaType(contentType)
	if !isText(kind) {
		return "", nil, fmt.Errorf("this is %.100s, not a page, JSON or text", contentType)
	}
	if !isHTML(kind) { // only HTML can declare its character set in itself
		contentType = kind + "; charset=" + cmp.Or(parameters["charset"], "utf-8")
	}
	body := bufio.NewReader(response.Body)
	head, err := body.Peek(declarationSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", nil, err
	}
	codec, _, _ := charset.DetermineEncoding(head, contentType)
	if codec == charmap.Windows1252 { // its guess when nothing is declared; a declared one comes wrapped
		codec = unicode.UTF8
	}
	unmarked := bufio.NewReader(codec.NewDecoder().Reader(body))
	if start, _ := unmarked.Peek(len("\ufeff")); string(start) == "\ufeff" {
		_, _ = unmarked.Discard(len(start)) // They are in its buffer.
	}
	return kind, unmarked, nil
}

func isHTML(kind string) bool { return kind == "text/html" || kind == "application/xhtml+xml" }

func isText(kind string) bool {
	switch kind[strings.LastIndexAny(kind, "/+-")+1:] {
	case "json", "jsonl", "ndjson", "xml", "yaml", "toml", "javascript", "sql", "sh":
		return true
	}
	return strings.HasPrefix(kind, "text/")
}
