package api

import (
	"context"
	"net/http"
	"time"
)

const (
	// A request's body must have come in this time, or in strangerTime if it has no known token.
	bodyTime, strangerTime = 5 * time.Minute, 10 * time.Second
	// A client must take each write in this time, and a second more for each slowestRead bytes.
	writeTime, slowestRead = time.Minute, 32 << 10
)

type exchangeKey struct{}

// exchange is one request's answer. It drops a client that has stopped reading, and notes what the metrics tell.
type exchange struct {
	http.ResponseWriter
	control   *http.ResponseController
	known     bool // the request's token is
	operation string
	status    int
	began     time.Time
	waited    time.Duration // for the answer to begin
	// stopWaiting has the request end as soon as the hub begins to stop.
	stopWaiting func()
}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

func newExchange(w http.ResponseWriter, r *http.Request, known bool) *exchange {
	e := &exchange{ResponseWriter: w, control: http.NewResponseController(w), known: known, began: time.Now()}
	if patience := strangerTime; r.ContentLength != 0 { // The server lifts this once it has read the body.
		if known {
			patience = bodyTime
		}
		_ = e.control.SetReadDeadline(e.began.Add(patience))
	}
	return e
}

func (e *exchange) WriteHeader(status int) {
	if e.status == 0 {
		e.status, e.waited = status, time.Since(e.began)
	}
	e.allow(0)
	e.ResponseWriter.WriteHeader(status)
}

func (e *exchange) Write(p []byte) (int, error) {
	if e.status == 0 {
		e.WriteHeader(http.StatusOK)
	}
	e.allow(len(p))
	return e.ResponseWriter.Write(p)
}

func (e *exchange) allow(size int) {
	_ = e.control.SetWriteDeadline(time.Now().Add(writeTime + time.Duration(size/slowestRead)*time.Second))
}

// Flush is for a library that does not Unwrap.
func (e *exchange) Flush() { _ = e.FlushError() }

// FlushError is what http.ResponseController prefers to that.
func (e *exchange) FlushError() error { return e.control.Flush() }

// Unwrap lets a handler take the connection over.
func (e *exchange) Unwrap() http.ResponseWriter { return e.ResponseWriter }
