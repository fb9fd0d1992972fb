// Package client calls a hub's HTTP API, for the commands and for tests that use the front door.
package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/outbound"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Client is the way to one hub.
type Client struct {
	URL, Token string
	// Sealed has the hub at an http:// URL show that it knows the token, before it is sent that or anything else.
	Sealed    bool
	lastEvent string
	trusting  http.RoundTripper // in place of the default one
}

// Trusting gives a Client that takes only certificates from the authorities in a PEM text.
func (c Client) Trusting(pem string) (Client, error) {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(pem)) {
		return c, errors.New("it holds no PEM certificate")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	c.trusting = transport
	return c, nil
}

// Path joins segments that may hold anything a person typed.
func Path(segments ...string) (path string) {
	for _, segment := range segments {
		path += "/" + strings.ReplaceAll(url.PathEscape(cmp.Or(segment, " ")), ".", "%2E")
	}
	return path
}

// Get reads what is at a path under /api.
func Get[Out any](ctx context.Context, c Client, path string) (Out, error) {
	return Call[Out](ctx, c, http.MethodGet, path, nil)
}

// Post sends in as JSON, unless it is nil.
func Post[Out any](ctx context.Context, c Client, path string, in any) (Out, error) {
	return Call[Out](ctx, c, http.MethodPost, path, in)
}

// Call makes any request. A refusal comes back as an *api.Error.
func Call[Out any](ctx context.Context, c Client, method, path string, in any) (out Out, err error) {
	_, err = c.decode(ctx, method, path, in, &out)
	return out, err
}

// List reads a paged list. A limit of 0 reads it all.
func List[T any](ctx context.Context, c Client, path string, limit int) ([]T, error) {
	all, joint := []T{}, "?"
	if strings.Contains(path, "?") {
		joint = "&"
	}
	for cursor := ""; limit == 0 || len(all) < limit; {
		size := 1000
		if limit != 0 {
			size = min(size, limit-len(all))
		}
		var page []T
		header, err := c.decode(ctx, http.MethodGet, fmt.Sprintf("%scursor=%s&limit=%d", path+joint, url.QueryEscape(cursor), size), nil, &page)
		if err != nil {
			return nil, err
		}
		if all, cursor = append(all, page...), header.Get(api.NextCursor); cursor == "" {
			break
		}
	}
	return all, nil
}

// Download gives the bytes at a path, as they are.
func (c Client) Download(ctx context.Context, path string) ([]byte, error) {
	response, err := c.send(ctx, http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

// form is a request's body, already encoded.
type form struct {
	bytes.Buffer
	contentType string
}

// Install offers a plugin.
func (c Client) Install(ctx context.Context, upload plugin.Upload) (plugin.Offer, error) {
	body := new(form)
	parts := multipart.NewWriter(body)
	for name, content := range map[string][]byte{"manifest": upload.Manifest, "artifact": upload.Artifact} {
		part, _ := parts.CreateFormFile(name, name) // A buffer takes every write.
		_, _ = part.Write(content)
	}
	_, body.contentType = parts.Close(), parts.FormDataContentType()
	return Post[plugin.Offer](ctx, c, fmt.Sprintf("/plugins?consent=%s&unconfined=%t", upload.Consent, upload.Unconfined), body)
}

func (c Client) decode(ctx context.Context, method, path string, in, out any) (http.Header, error) {
	response, err := c.send(ctx, method, path, in)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err == nil && json.Unmarshal(text, out) != nil {
		err = fmt.Errorf("what answers at %s is not a hub", c.URL)
	}
	return response.Header, err
}

func (c Client) send(ctx context.Context, method, path string, in any) (*http.Response, error) {
	body, isForm := in.(*form)
	if !isForm {
		body = &form{contentType: "application/json"}
	}
	if in != nil && !isForm {
		if err := json.NewEncoder(body).Encode(in); err != nil {
			return nil, err
		}
	}
	for tries := 1; ; tries++ {
		response, err := c.attempt(ctx, method, path, body)
		if err != nil || response.StatusCode == http.StatusOK {
			return response, err
		}
		if err := c.refusal(response); response.Header.Get("Retry-After") != "1" || tries == 5 { // A longer wait is for a wrong token.
			return nil, err
		}
		background.Sleep(ctx, time.Second) // If ctx has ended, the next attempt says so.
	}
}

func (c Client) attempt(ctx context.Context, method, path string, body *form) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.URL, "/")+"/api"+path, bytes.NewReader(body.Bytes()))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	if c.lastEvent != "" {
		request.Header.Set("Last-Event-ID", c.lastEvent)
	}
	request.Header.Set("Content-Type", body.contentType)
	response, err := c.web().Do(request)
	if errors.Is(err, errUnproven) {
		return nil, refusal.Unauthorized.Errorf("what answers at %s does not know this token, and was not sent it: "+
			"the token is missing or wrong, or the hub is stopped and another program has its port. A proxy needs `login --plain-http`, or HUBBUB_PLAIN_HTTP=1", c.URL)
	} else if err != nil {
		cure := ""
		if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unknown {
			cure = "; give its authority's PEM file to `hubbub login --ca-file`, or else have this system trust that, as SSL_CERT_FILE does on Linux"
		}
		return nil, fmt.Errorf("cannot reach the hub at %s: %w%s", c.URL, outbound.Cause(err), cure)
	}
	return response, nil
}

// web follows no redirect, which would turn a change into a GET that succeeds.
func (c Client) web() *http.Client {
	web := &http.Client{Transport: c.trusting, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if c.Sealed {
		web.Transport = sealed(c.Token)
	}
	return web
}

func (c Client) refusal(response *http.Response) error {
	defer response.Body.Close()
	switch refused := new(api.Error); {
	case response.Header.Get("Location") != "":
		return fmt.Errorf("%s redirects to %.200q, and a command follows no redirect; give the hub's own address", c.URL, response.Header.Get("Location"))
	case json.NewDecoder(response.Body).Decode(refused) == nil && refused.Message != "":
		return refused
	case response.StatusCode >= http.StatusBadGateway && response.StatusCode <= http.StatusGatewayTimeout:
		return fmt.Errorf("the proxy at %s cannot reach its hub, which may be stopped: it said %s", c.URL, response.Status)
	case response.StatusCode == http.StatusBadRequest && strings.HasPrefix(c.URL, "http://"):
		return fmt.Errorf("what answers at %s is not a hub, or wants https://: it said %s", c.URL, response.Status)
	}
	return fmt.Errorf("what answers at %s is not a hub: it said %s", c.URL, response.Status)
}
