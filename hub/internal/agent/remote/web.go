package remote

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/secret"
)

// web carries the requests for one message. It adds the secret beneath the client, which so has none to quote.
type web struct {
	Request
	most int64 // bytes of one answer
}

func (r Request) client(most int64) *http.Client {
	return &http.Client{Transport: &web{Request: r, most: most}}
}

func (w *web) RoundTrip(asked *http.Request) (*http.Response, error) {
	if !w.Agent.Reaches(asked.URL) {
		return nil, fmt.Errorf("it redirects to %.200q, which its file does not name", asked.URL.Host)
	}
	request := asked.Clone(asked.Context())
	if header := cmp.Or(w.Agent.Header, "Authorization"); w.Secret != "" && strings.EqualFold(header, "Authorization") {
		request.Header.Set(header, "Bearer "+w.Secret)
	} else if w.Secret != "" {
		request.Header.Set(header, w.Secret)
	}
	response, err := w.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	} else if status := response.StatusCode; status == http.StatusUnauthorized || status == http.StatusForbidden {
		return nil, errors.Join(fmt.Errorf("it answered %d; check a2a.secret", status), response.Body.Close())
	}
	response.Body = body{secret.NewScrubber([]string{w.Secret}).Reader(http.MaxBytesReader(nil, response.Body, w.most)), response.Body}
	return response, nil
}

type body struct {
	io.Reader
	io.Closer
}
