package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/words"
)

var (
	errRefused  = errors.New("it declined to answer (stop reason: refusal)")
	errThinking = errors.New("it does not accept the history's thinking")
)

// transient is a failure that another attempt may not meet.
type transient struct {
	error
	backOff time.Duration // before the second attempt
	after   time.Duration // what the server asked for instead
}

// passing is tried again soon, so that a server that is down is soon reported. One that is busy gets more time.
func passing(err error) *transient { return &transient{error: err, backOff: 200 * time.Millisecond} }
func busy(err error) *transient    { return &transient{error: err, backOff: time.Second} }

const statusOverloaded = 529

// byStatus gives nil for a failure that would only repeat.
func byStatus(status int, err error) *transient {
	switch {
	case status == http.StatusTooManyRequests || status == statusOverloaded:
		return busy(err)
	case status == http.StatusRequestTimeout || status/100 == 5:
		return passing(err)
	}
	return nil
}

func unreachable(host string, cause error, took time.Duration) error {
	err := fmt.Errorf("cannot reach %s: %w; check that its server is running", host, cause)
	if failed, ok := errors.AsType[*net.OpError](cause); ok && failed.Op == "dial" && took > time.Second/2 {
		return err // A host that is off takes seconds to say so, each time.
	}
	return passing(err)
}

var (
	blamesThinking = regexp.MustCompile(`messages\.\d+.*thinking`)
	versioned      = regexp.MustCompile(`/v\d`)
)

// rejection says what a server answered in place of a stream.
func rejection(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	var failure struct{ Error any }
	detail := "check `url` and `model`"
	if to, err := response.Location(); err == nil {
		detail = fmt.Sprintf("the redirect to %s://%s is not followed; if you trust it, change `url`", to.Scheme, to.Host)
	} else if json.Unmarshal(body, &failure) == nil && failure.Error != nil {
		detail = errorText(failure.Error)
	} else if text := words.OneLine(string(body)); text != "" && text[0] != '<' {
		detail = text + "; " + detail
	}
	if response.StatusCode == http.StatusNotFound && !versioned.MatchString(response.Request.URL.Path) {
		detail += "; most servers need `url` to end in /v1"
	}
	err := fmt.Errorf("%s%s answered %s: %s", response.Request.URL.Host, response.Request.URL.Path, response.Status, detail)
	if again := byStatus(response.StatusCode, err); again != nil {
		again.after = retryAfter(response.Header)
		return again
	}
	if response.StatusCode == http.StatusBadRequest && blamesThinking.MatchString(detail) {
		return fmt.Errorf("%w: %w", errThinking, err)
	}
	return err
}

// retryAfter reads a date by the server's own clock, which need not agree with ours.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	until, _ := http.ParseTime(value)
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0)
}

// statusOfType has the errors within a stream that stand for a status worth another attempt.
var statusOfType = map[string]int{
	"overloaded_error": statusOverloaded, "rate_limit_error": 429, "api_error": 500, "server_error": 500, "timeout_error": 504,
}

// streamFailure reads an error that came after a 200.
func streamFailure(failure any) error {
	err := errors.New("the server failed: " + errorText(failure))
	detail, _ := failure.(object)
	status, _ := strconv.Atoi(fmt.Sprint(detail["code"]))
	if again := byStatus(cmp.Or(status, statusOfType[fmt.Sprint(detail["type"])]), err); again != nil {
		return again
	} else if strings.Contains(strings.ToLower(err.Error()), "overloaded") {
		return busy(err)
	}
	return err
}

func errorText(failure any) string {
	if detail, ok := failure.(object); ok && detail["message"] != nil {
		return fmt.Sprint(detail["message"])
	}
	return fmt.Sprint(failure)
}
