package procurement

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

// maxDownload bounds a list from a URL, which is held in memory because a sheet reads its file several times.
const maxDownload = 16 << 20

// source is where a list is. The URL, if there is one, is an endpoint's: the hub keeps any key out of it.
type source struct{ path, url string }

// jsonStart tells JSON where neither the type does nor the URL, whose path the plugin never sees.
var jsonStart = regexp.MustCompile(`^\x{feff}?\s*\[\s*\{`)

func (s source) locate(ctx context.Context) (sheet.File, error) {
	if s.url == "" {
		return sheet.File{Name: s.path, Open: func() (io.ReadCloser, error) { return sdk.Open(ctx, s.path) }}, nil
	}
	response, err := sdk.Fetch(ctx, &sdk.Request{Url: s.url})
	if err != nil {
		return sheet.File{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	kind := strings.ToLower(response.Header("Content-Type"))
	switch {
	case response.Status/100 != 2:
		err = fmt.Errorf("%s answered with status %d", s.url, response.Status)
	case err != nil:
		err = fmt.Errorf("%s: %w", s.url, err)
	case len(body) > maxDownload:
		err = fmt.Errorf("%s is over %d MiB: save it as a file", s.url, maxDownload>>20)
	case strings.Contains(kind, "html") && bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")):
		err = fmt.Errorf("%s is a web page, perhaps for signing in: use the address that gives CSV or JSON", s.url)
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	return sheet.File{Name: s.url, JSON: strings.Contains(kind, "json") || jsonStart.Match(body), Open: open}, err
}
