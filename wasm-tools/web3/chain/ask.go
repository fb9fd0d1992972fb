package chain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hubbub/hubbub/sdk"
)

// ErrThrottled is a service's way of saying that it is asked too often.
var ErrThrottled = errors.New("it is limiting the rate of requests; try again in a minute")

// TooMany is the status for that, which net/http would double a WASM module to name.
const TooMany = 429

const (
	tries = 3
	// A tool that waits longer for one service would have no time for the next, or to answer.
	patience, longestWait = 10 * time.Second, 5 * time.Second
)

// Ask makes a request by do, in bounded time. If it is throttled, it waits as it is told to, and tries again.
func Ask[T any](ctx context.Context, do func(context.Context) (T, error)) (T, error) {
	return askPaced(ctx, RPC{}, "", do)
}

func askPaced[T any](ctx context.Context, node RPC, method string, do func(context.Context) (T, error)) (answer T, err error) {
	for try := 1; ; try++ {
		if node.Pace != nil {
			if err := node.Pace(ctx, method); err != nil {
				return answer, err
			}
		}
		bounded, cancel := context.WithTimeout(ctx, min(patience, sdk.TimeLeft(ctx)-time.Second))
		answer, err = do(bounded)
		cancel()
		wait := time.Duration(try) * time.Second / 2
		if status, ok := errors.AsType[*sdk.StatusError](err); ok && status.Status == TooMany {
			if seconds, unsaid := strconv.Atoi(status.Header("Retry-After")); unsaid == nil {
				wait = time.Duration(seconds) * time.Second
			}
			err = Throttled{wait}
		} else if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			err = errors.New("it did not answer in time")
		}
		if !errors.Is(err, ErrThrottled) || try == tries || wait > min(longestWait, sdk.TimeLeft(ctx)/2) || !Sleep(ctx, wait) {
			return answer, err
		}
	}
}

// Throttled is an ErrThrottled that says how long to wait.
type Throttled struct{ Wait time.Duration }

func (Throttled) Error() string { return ErrThrottled.Error() }
func (Throttled) Unwrap() error { return ErrThrottled }

// Sleep reports whether ctx has lasted so long.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// RPC is a chain's node.
type RPC struct {
	Chain Chain
	URL   string
	// Pace, unless it is nil, waits until a method may be called.
	Pace func(ctx context.Context, method string) error
}

// Fault is a node's own refusal of a call.
type Fault struct {
	Code    int
	Message string
	Data    any
}

// Nodes agree on no code for it: -32005 is also for too many results.
var tooOften = regexp.MustCompile(`(?i)rate.?limit|too many requests|request rate|per second`)

// throttles does not believe a revert, whose text is a contract's.
func (f *Fault) throttles() bool {
	return f.Code == TooMany || f.Data == nil && tooOften.MatchString(f.Message) && !strings.Contains(strings.ToLower(f.Message), "revert")
}

func (f *Fault) Error() string { return Label(f.Message, 300) }

// Call calls a method. A result of null gives T's zero.
func Call[T any](ctx context.Context, node RPC, method string, params ...any) (T, error) {
	type response struct {
		Version string `json:"jsonrpc"`
		Result  T
		Error   *Fault
	}
	request := map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": append([]any{}, params...)}
	answer, err := askPaced(ctx, node, method, func(ctx context.Context) (response, error) {
		answer, err := sdk.FetchJSON[response](ctx, "POST", node.URL, request)
		if status, ok := errors.AsType[*sdk.StatusError](err); ok && status.Status != TooMany {
			_ = json.Unmarshal([]byte(status.Text), &answer) // Some give a Fault a status too.
		}
		switch fault := answer.Error; {
		case fault != nil && fault.throttles():
			return answer, ErrThrottled
		case fault != nil:
			return answer, fault
		case err == nil && answer.Version == "":
			return answer, errors.New("its answer is not JSON-RPC")
		}
		return answer, err
	})
	if err != nil {
		err = fmt.Errorf("the %s node, at %s: %w", node.Chain.Name, method, err)
	}
	return answer.Result, err
}
