package rawhost

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/contract/shape"
)

// Guest is an instance of a Module. It takes one call at a time.
type Guest struct {
	module  api.Module
	printed printed
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
}

// Start makes an instance, and initialises it as W2 says.
func (m *Module) Start(ctx context.Context) (*Guest, error) {
	if err := cmp.Or(m.CheckImports(), m.CheckExports()); err != nil {
		return nil, err
	}
	g := new(Guest)
	g.ctx, g.stop = context.WithCancel(ctx)
	late := time.AfterFunc(startTime, g.stop)
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").
		WithSysWalltime().WithSysNanotime().WithNanosleep(g.sleep).WithRandSource(rand.Reader).
		WithStdout(&g.printed).WithStderr(&g.printed)
	module, err := m.runtime.InstantiateModule(g.ctx, m.compiled, config)
	switch g.module = module; {
	case !late.Stop():
		err = fmt.Errorf("it took over %v", startTime)
	case err == nil && module.IsClosed():
		err = errors.New("it exited")
	case err == nil:
		return g, nil
	}
	g.stop()
	return nil, g.printed.explain(fmt.Errorf("it did not start (W2): %w", untraced(err)))
}

func (g *Guest) sleep(nanoseconds int64) {
	select {
	case <-time.After(time.Duration(nanoseconds)):
	case <-g.ctx.Done():
	}
}

// Begin implements Instance.
func (g *Guest) Begin(call *contract.Call) *Exchange {
	x := newExchange(call)
	g.printed.forget()
	g.running.Go(func() {
		result, err := g.answer(x)
		if err != nil {
			err = g.printed.explain(untraced(err))
		}
		x.end(result, err)
	})
	return x
}

func (g *Guest) answer(x *Exchange) (*contract.Result, error) {
	ctx := context.WithValue(g.ctx, mailboxKey{}, &mailbox{Exchange: x})
	encoded, err := x.call.MarshalVT()
	if err != nil {
		return nil, err
	}
	room, err := g.module.ExportedFunction(contract.ExportBuffer).Call(ctx, uint64(len(encoded)))
	if err != nil {
		return nil, fmt.Errorf("%s failed: %w", contract.ExportBuffer, err)
	} else if !g.module.Memory().Write(uint32(room[0]), encoded) {
		return nil, fmt.Errorf("%s gave no room for %d bytes within its memory (W2)", contract.ExportBuffer, len(encoded))
	}
	place, err := g.module.ExportedFunction(contract.ExportCall).Call(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s failed: %w", contract.ExportCall, err)
	}
	encoded, ok := g.module.Memory().Read(uint32(place[0]>>32), uint32(place[0]))
	if !ok {
		return nil, errors.New("its Result lies outside its memory (W2)")
	}
	result := new(contract.Result)
	if err := decode("Result", encoded, shape.Result, result.UnmarshalVT); err != nil {
		return nil, err
	}
	return result, checkResult(x.call, result)
}

// Close implements Instance. A guest runs only within a call, which has reported its faults.
func (g *Guest) Close() error {
	g.stop()
	g.running.Wait()
	_ = g.module.Close(context.Background())
	return nil
}

func decode(what string, encoded []byte, form shape.Shape, unmarshal func([]byte) error) error {
	if len(encoded) > contract.MaxFrame {
		return fmt.Errorf("its %s is over %d MiB (G1)", what, contract.MaxFrame>>20)
	}
	err := form.Check(encoded)
	if err == nil {
		err = unmarshal(encoded)
	}
	if err != nil {
		return fmt.Errorf("its %s cannot be decoded (G1): %w", what, err)
	}
	return nil
}

// untraced drops what wazero adds to an error.
func untraced(err error) error {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(strings.TrimSuffix(line, " (recovered by wazero)"))
}
