package api

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/segmentio/encoding/json"

	"github.com/hubbub/hubbub/hub/internal/document"
)

// pushRoute reads its own body: its refusals have their own codes and order, and it may be large.
func (p Parts) pushRoute(r router) {
	r.describe(func(described huma.API) {
		api := described.OpenAPI()
		api.AddOperation(&huma.Operation{
			OperationID: "push-document", Method: http.MethodPost, Path: "/api/documents", Summary: "Push a new version of a document",
			RequestBody: &huma.RequestBody{Required: true, Content: contentOf[document.Push](api, jsonType)},
			Responses: map[string]*huma.Response{
				"200": {Description: "OK", Content: contentOf[document.Receipt](api, jsonType)}, "default": {Description: "Error", Content: contentOf[Error](api, jsonType)},
			},
		})
	})
	r.mux.HandleFunc("POST /api/documents", func(w http.ResponseWriter, request *http.Request) {
		var receipt document.Receipt
		push, err := p.readPush(w, request)
		if err == nil {
			receipt, err = p.Documents.Push(CallerOf(request.Context()), push)
		}
		if err != nil {
			Refuse(w, Failed(request.Context(), r.log, request.Pattern, err))
			return
		}
		writeJSON(w, http.StatusOK, receipt)
	})
}

// spellsReplacement finds the character that decoding also puts in place of a lone surrogate.
var spellsReplacement = regexp.MustCompile(`\x{fffd}|\\u(?i:fffd)`)

func (p Parts) readPush(w http.ResponseWriter, r *http.Request) (push document.Push, err error) {
	const escaped, rest = 6, 16 << 10 // JSON may spell one byte with six.
	limit := escaped*int64(p.Documents.Limit()) + rest
	if r.ContentLength > limit {
		return push, p.Documents.TooLarge()
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(10 * time.Minute))
	text := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), 2*int64(p.Documents.Limit()))+bytes.MinRead))
	_, err = text.ReadFrom(http.MaxBytesReader(w, r.Body, limit))
	switch _, over := errors.AsType[*http.MaxBytesError](err); {
	case over:
		return push, p.Documents.TooLarge()
	case !utf8.Valid(text.Bytes()): // Decoding would change it, and say nothing.
		return push, document.InvalidJSON.Errorf("the request is not UTF-8")
	case cmp.Or(err, json.Unmarshal(text.Bytes(), &push)) != nil:
		return push, document.InvalidJSON.Errorf("the request must be one JSON object with the texts project_id, doc_id and content, and maybe the number base_version")
	case strings.Contains(push.Content, "\ufffd") && !spellsReplacement.Match(text.Bytes()):
		return push, document.InvalidJSON.Errorf("the content has half of a surrogate pair, which is no character")
	}
	return push, nil
}
