package template

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

// An expression runs inside a write transaction. expr's own budget counts what it allocates, but
// neither time, nor the size of a value that holds another many times over.
const (
	maxTime  = time.Second
	maxBytes = 32 << 20
	maxUniq  = 5000 // It compares each pair.
	// No expression can spell these names.
	meterName, spendName, fewName = "the meter", "to spend", "a few"
)

var (
	errSlow  = fmt.Errorf("it ran for over %s; give work of that size to a tool", maxTime)
	errLarge = errors.New("it makes too much data; give work of that size to a tool")
)

// meter is what one run of an expression has left.
type meter struct {
	bytes int
	until time.Time
}

// spend takes a value's size as if it were written out, and stops as soon as that is too much.
func (m *meter) spend(value reflect.Value) {
	switch m.bytes -= 8; value.Kind() {
	case reflect.Interface:
		m.spend(value.Elem())
	case reflect.String:
		m.bytes -= value.Len()
	case reflect.Slice:
		for i := 0; i < value.Len() && m.bytes > 0; i++ {
			m.spend(value.Index(i))
		}
	case reflect.Map:
		for pair := value.MapRange(); m.bytes > 0 && pair.Next(); {
			m.spend(pair.Key())
			m.spend(pair.Value())
		}
	}
}

// metering passes through the meter whatever an expression builds, and each turn of its loops.
type metering struct{}

func (metering) Visit(node *ast.Node) {
	through := func(name string, value ast.Node) ast.Node {
		return call(name, &ast.IdentifierNode{Value: meterName}, value)
	}
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		n.Node = through(spendName, n.Node)
	case *ast.BuiltinNode:
		if n.Name == "uniq" && len(n.Arguments) == 1 {
			n.Arguments[0] = through(fewName, n.Arguments[0])
		}
		*node = through(spendName, n)
	case *ast.ArrayNode, *ast.MapNode:
		*node = through(spendName, n)
	}
}

func bounds() []expr.Option {
	spend := func(args ...any) (any, error) {
		m := args[0].(*meter)
		if m.spend(reflect.ValueOf(args[1])); m.bytes <= 0 {
			return nil, errLarge
		} else if time.Now().After(m.until) {
			return nil, errSlow
		}
		return args[1], nil
	}
	few := func(args ...any) (any, error) {
		if list := reflect.ValueOf(args[1]); list.Kind() == reflect.Slice && list.Len() > maxUniq {
			return nil, fmt.Errorf("uniq takes up to %d items", maxUniq)
		}
		return args[1], nil
	}
	return []expr.Option{expr.Patch(metering{}), expr.Function(spendName, spend), expr.Function(fewName, few)}
}

// run does not wait for one slow operation, such as a match, to end. The meter stops the program after that.
func run(program *vm.Program, values map[string]any) (any, error) {
	values[meterName] = &meter{maxBytes, time.Now().Add(maxTime)}
	var value any
	ended := make(chan error, 1)
	go func() {
		var err error
		value, err = expr.Run(program, values)
		ended <- err
	}()
	select {
	case err := <-ended:
		return value, err
	case <-time.After(maxTime):
		return nil, errSlow
	}
}
