package workflow

import (
	"fmt"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
)

// occasion is why an execution begins.
type occasion struct {
	by, request string
	// details are the whiteboard's trigger.
	details map[string]any
	// from is the source of both, if they have one.
	from []string
	// asked is the trigger's own request, which takes the place of the other.
	asked string
	capability.Cause
}

// begin starts an execution.
func (w *Workflows) begin(tx *store.Tx, v version, o occasion) Execution {
	x := &execution{tx: tx, machine: machine{state: newState(v.Plan)}}
	x.now = time.Now().UTC()
	x.Execution = Execution{ID: store.NewID(), Workflow: v.Name, Cause: o.by, Hops: o.Hops, Root: o.Root, Started: x.now, Definition: v.hash}
	if !tx.Has(definitionPrefix + v.hash) {
		tx.Put(definitionPrefix+v.hash, definition{v.Source.File, v.Text})
	}
	tx.Append(listStream, []byte(x.ID))
	tx.Append(listStream+"/"+strings.ToLower(v.Name), []byte(x.ID))
	write := func(key string, value any, from []string) {
		text, _ := words.JSON(value)
		x.emit(event{Type: eventWrote, Key: key, Value: text, By: o.by, From: from})
	}
	if o.asked != "" {
		write(plan.Request, o.asked, nil)
	} else {
		write(plan.Request, o.request, o.from)
	}
	write(plan.Trigger, o.details, o.from)
	chain := 0
	if o.Root != "" {
		tx.Get(chainPrefix+o.Root, &chain)
		tx.Put(chainPrefix+o.Root, chain+1)
	}
	if x.taint(o.FromPeer); o.Hops > maxHops {
		x.stop(fmt.Sprintf("workflows have started each other %d times in a row, so this one was stopped", maxHops))
	} else if chain >= maxChain {
		x.stop(fmt.Sprintf("%d executions have come of execution %s, so this one was stopped", maxChain, o.Root))
	}
	w.proceed(x)
	return x.Execution
}
