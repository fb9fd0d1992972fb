package capability

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/version"
	"github.com/hubbub/hubbub/protocol/contract"
)

// headersOf leaves out those that are about the connection, which is the hub's.
func headersOf(request *contract.Request) http.Header {
	headers := http.Header{}
	for _, header := range request.Headers {
		headers.Add(header.Name, header.Value)
	}
	for _, name := range []string{"Accept-Encoding", "Connection", "Upgrade", "Te", "Proxy-Authorization"} {
		headers.Del(name)
	}
	if headers.Get("User-Agent") == "" {
		headers.Set("User-Agent", "hubbub/"+version.String())
	}
	return headers
}

// within gives the time that a request has.
func (s *Session) within(asked *contract.Request) (context.Context, context.CancelFunc) {
	if asked.Timeout == 0 {
		return context.WithCancel(s.ctx)
	}
	return context.WithTimeout(s.ctx, time.Duration(asked.Timeout)*time.Millisecond)
}

func (s *Session) fetch(asked *contract.Request) (*contract.Response, uint32, error) {
	ctx, cancel := s.within(asked)
	h := s.newHops()
	response, err := h.do(ctx, asked)
	if err != nil {
		cancel()
		return nil, 0, h.explain(err)
	}
	head := &contract.Response{Status: uint32(response.StatusCode), Url: response.Request.URL.String()}
	for _, name := range slices.Sorted(maps.Keys(response.Header)) {
		for _, value := range response.Header[name] {
			head.Headers = append(head.Headers, &contract.Header{Name: name, Value: strings.ToValidUTF8(value, "?")})
		}
	}
	most := s.hub.Config.Now().Limits.PluginResponse
	body := streamHandle(*h.last, h.scrub.Reader(http.MaxBytesReader(nil, io.NopCloser(response.Body), int64(most))), func() {
		cancel()
		_ = response.Body.Close()
	})
	read := body.next
	body.next = func(n int) ([]byte, error) {
		data, err := read(n)
		if _, over := errors.AsType[*http.MaxBytesError](err); over {
			return nil, fmt.Errorf("the response is over %s (limits.plugin_response)", most)
		} else if err != nil {
			return nil, h.explain(err)
		}
		return data, nil
	}
	id, err := s.handles.add(body)
	return head, id, err
}

func (h hops) do(ctx context.Context, asked *contract.Request) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(asked.Method), asked.Url, bytes.NewReader(asked.Body))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%.200q is not a request that can be made: %w", asked.Url, h.explain(err))
	case request.Method == http.MethodConnect:
		return nil, errors.New("a plugin cannot use the method CONNECT")
	case h.ReadOnly && slices.Contains([]string{http.MethodPut, http.MethodPatch, http.MethodDelete}, request.Method): // Many APIs are read by POST.
		return nil, h.refuse("http", request.Method, "a read-only tool cannot use this method")
	}
	request.Header = headersOf(asked)
	response, err := (&http.Client{Transport: h}).Do(request)
	if _, untrusted := errors.AsType[x509.UnknownAuthorityError](err); untrusted {
		err = fmt.Errorf("%w; a private authority goes in `ca_file:` in %s", h.explain(err), config.SettingsFile)
	}
	return response, err
}
