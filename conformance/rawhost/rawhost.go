// Package rawhost plays the hub for one plugin, in either runtime. It grants nothing,
// checks all that the plugin sends against protocol/SPEC.md, and shares no code with a hub's host.
package rawhost

import (
	"fmt"
	"sync"
	"time"

	"github.com/hubbub/hubbub/protocol/contract"
)

// startTime is what W2 and X1 allow.
const startTime = 10 * time.Second

// Instance is a running plugin: a *Guest or a *Process.
type Instance interface {
	// Begin sends a call, and does not wait for it.
	Begin(*contract.Call) *Exchange
	// Close stops the plugin, and gives the first rule that it has broken.
	Close() error
}

// printed keeps the start of what a plugin prints, since a panic gives its reason before its trace.
type printed struct {
	mu   sync.Mutex
	text []byte
}

func (p *printed) Write(text []byte) (int, error) {
	const most = 400
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = append(p.text, text[:min(len(text), most-len(p.text))]...)
	return len(text), nil
}

func (p *printed) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = nil
}

func (p *printed) explain(err error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.text) == 0 {
		return err
	}
	return fmt.Errorf("%w; it printed %q", err, p.text)
}
