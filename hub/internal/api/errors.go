package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Error is the body of every answer that is not a success.
type Error struct {
	Code    refusal.Code `json:"error" example:"NOT_FOUND"`
	Message string       `json:"message"`
	// Details has what is wrong with each bad part of a request, by the part's path, or the facts of a conflict.
	Details map[string]any `json:"details"`
}

var statuses = map[refusal.Code]int{
	refusal.Invalid:      http.StatusBadRequest,
	refusal.Unauthorized: http.StatusUnauthorized,
	refusal.Forbidden:    http.StatusForbidden,
	refusal.NotFound:     http.StatusNotFound,
	refusal.Conflict:     http.StatusConflict,
	refusal.TooLarge:     http.StatusRequestEntityTooLarge,
	refusal.TooMany:      http.StatusTooManyRequests,
	refusal.Unreachable:  http.StatusBadGateway,
	refusal.DiskFull:     http.StatusInsufficientStorage,
	refusal.Internal:     http.StatusInternalServerError,

	document.SpaceNotFound:        http.StatusNotFound,
	document.ProjectNotFound:      http.StatusNotFound,
	document.DocNotFound:          http.StatusNotFound,
	document.VersionNotFound:      http.StatusNotFound,
	document.NotificationNotFound: http.StatusNotFound,
	document.VersionConflict:      http.StatusConflict,
	document.NoModel:              http.StatusConflict,
}

// ErrorOf gives any error the API's form.
func ErrorOf(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	e := &Error{Code: refusal.CodeOf(err), Message: err.Error(), Details: map[string]any{}}
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		maps.Copy(e.Details, refused.Details)
	}
	return e
}

// StatusOf gives the HTTP status for an error.
func StatusOf(err error) int { return ErrorOf(err).GetStatus() }

func (e *Error) Error() string { return e.Message }

// GetStatus makes Error a huma.StatusError.
func (e *Error) GetStatus() int {
	if e.Code == refusal.Unauthorized && e.Details["project_id"] != nil { // The token is good, and a client must not drop it.
		return http.StatusBadRequest
	}
	return cmp.Or(statuses[e.Code], http.StatusBadRequest)
}

// huma has no other way to give its own refusals our form.
func init() {
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		e := ErrorOf(refusal.Invalid.Errorf("%s", message))
		if status == http.StatusRequestEntityTooLarge {
			e.Code = refusal.TooLarge
		} else if status >= http.StatusInternalServerError {
			e.Code = refusal.Internal
		}
		var parts []string
		for _, cause := range causes {
			if detailer, ok := cause.(huma.ErrorDetailer); ok { // Its value is left out: it may be a pairing code.
				detail := detailer.ErrorDetail()
				e.Details[detail.Location] = detail.Message
				parts = append(parts, detail.Location+": "+detail.Message)
			}
		}
		if parts != nil {
			e.Message = strings.Join(parts, "; ")
		}
		return e
	}
}

// Refuse answers with an error, in the API's form.
func Refuse(w http.ResponseWriter, err error) {
	body := ErrorOf(err)
	writeJSON(w, body.GetStatus(), body)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails only if the client has gone.
}
