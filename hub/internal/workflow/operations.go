package workflow

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/retention"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow/template"
)

const (
	deliveryPrefix  = "workflow-delivery/"  // workflow/key → the id of the execution that it started
	deliveredPrefix = "execution-delivery/" // and back, so that the key goes with the execution
)

// Start asks for an execution.
type Start struct {
	Request string `json:"request,omitempty" doc:"The whiteboard's initial_request"`
}

func (w *Workflows) current(name string, size int) (version, error) {
	files := w.config.Recent()
	file, err := files.Workflow(name)
	if err != nil {
		return version{}, err
	} else if size > int(files.Limits.Message) {
		return version{}, refusal.TooLarge.Errorf("the request is over %s (limits.message)", files.Limits.Message)
	}
	return w.versionOf(file)
}

// Start runs a workflow by hand.
func (w *Workflows) Start(who auth.Caller, name string, start Start) (Execution, error) {
	if err := who.May(auth.Admin); err != nil {
		return Execution{}, err
	}
	v, err := w.current(name, len(start.Request))
	if problem := w.config.Now().Problems; err == nil && problem[v.Source.File] != nil { // They would take the last good version for the one that they have just saved.
		err = refusal.Invalid.Errorf("%v", problem[v.Source.File])
	}
	if err != nil {
		return Execution{}, err
	}
	o := occasion{by: who.Name, request: start.Request, details: map[string]any{"kind": "hand", "time": time.Now().Format(time.RFC3339)}}
	return store.Write(w.store, func(tx *store.Tx) (Execution, error) { return w.begin(tx, v, o), nil })
}

// Delivered is all that a webhook's sender is told.
type Delivered struct {
	ID string `json:"id"`
}

// Deliver runs a workflow for its webhook. A key that has come before starts nothing, and gives what it started then.
// The body is a stranger's text, so the execution's agents are as wary as after a peer's.
func (w *Workflows) Deliver(who auth.Caller, name, key string, body []byte) (Delivered, error) {
	if who.Scope != auth.Admin && !slices.ContainsFunc(who.Workflows, func(allowed string) bool { return strings.EqualFold(allowed, name) }) {
		return Delivered{}, refusal.Forbidden.Errorf("this token cannot start that workflow; `hubbub token create NAME --workflow WORKFLOW` makes one that can")
	}
	v, err := w.current(name, len(body))
	if refusal.CodeOf(err) == refusal.Invalid { // Its fault may quote the file.
		err = refusal.Conflict.Errorf("the file of that workflow has a fault")
	}
	if err != nil {
		return Delivered{}, err
	}
	hook := slices.IndexFunc(v.Triggers, func(t config.Trigger) bool { return t.Webhook })
	if hook < 0 {
		return Delivered{}, refusal.Conflict.Errorf("%s has no webhook; add `triggers: [{webhook: true}]` to its file", v.Name)
	} else if len(key) > 200 || !utf8.Valid(body) {
		return Delivered{}, refusal.Invalid.Errorf("a webhook takes UTF-8 text or JSON, and an Idempotency-Key of up to 200 bytes")
	}
	o := occasion{
		by: "the webhook of " + who.Name, request: cmp.Or(string(body), "The webhook was called."), asked: v.Triggers[hook].Request,
		from: []string{fromWebhook}, Cause: capability.Cause{FromPeer: true},
	}
	if o.details = map[string]any{"kind": "webhook", "time": time.Now().Format(time.RFC3339), "body": string(body)}; json.Valid(body) {
		if err := checkValue(body, 0); err != nil {
			return Delivered{}, refusal.Invalid.Errorf("the body %v", err)
		}
		o.details["body"] = template.Decode(body)
	}
	return store.Write(w.store, func(tx *store.Tx) (d Delivered, _ error) {
		if seen := deliveryPrefix + strings.ToLower(v.Name) + "/" + key; key == "" {
			d.ID = w.begin(tx, v, o).ID
		} else if !tx.Get(seen, &d.ID) {
			d.ID = w.begin(tx, v, o).ID
			tx.Put(seen, d.ID)
			tx.Put(deliveredPrefix+d.ID, seen)
		}
		return d, nil
	})
}

// command makes a person's change to an execution that is in one of some states.
func (w *Workflows) command(who auth.Caller, typed string, do func(*execution), states ...string) (Execution, error) {
	if err := who.May(auth.Admin); err != nil {
		return Execution{}, err
	}
	id, err := w.resolve(typed)
	if err != nil {
		return Execution{}, err
	}
	return store.Write(w.store, func(tx *store.Tx) (now Execution, err error) {
		err = w.change(tx, id, func(x *execution) error {
			if !slices.Contains(states, x.State) {
				return refusal.Conflict.Errorf("execution %s is %s, and this is only for one that is %s", id, x.State, strings.Join(states, " or "))
			}
			do(x)
			return nil
		})
		tx.Get(executionPrefix+id, &now)
		return now, err
	})
}

func (w *Workflows) resolve(typed string) (string, error) {
	id, err := w.store.Resolve(kind, typed, "hubbub workflow list")
	return id, retention.Explain(w.store, listStream, err)
}

// Cancel stops an execution, with its runs, calls, conversations and questions.
func (w *Workflows) Cancel(who auth.Caller, id string) (Execution, error) {
	return w.command(who, id, func(x *execution) { x.stop("") }, Running, Waiting)
}

// Retry takes a failed execution up from the steps that failed, on the definition that it began with.
func (w *Workflows) Retry(who auth.Caller, id string) (Execution, error) {
	return w.command(who, id, func(x *execution) {
		x.State = "" // It may fail again at once, for another reason.
		x.emit(event{Type: eventRetried})
	}, Failed)
}
