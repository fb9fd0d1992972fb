package template

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Scope gives the JSON of a key, or nil if nothing has been written there.
type Scope func(key string) json.RawMessage

// names gathers those that an expression uses, those that it declares, and its literal texts.
type names struct{ used, declared, called, literals []string }

func (n *names) Visit(node *ast.Node) {
	switch found := (*node).(type) {
	case *ast.IdentifierNode:
		n.used = append(n.used, found.Value)
	case *ast.CallNode:
		if callee, named := found.Callee.(*ast.IdentifierNode); named { // The parser has told apart those that are built in.
			n.called = append(n.called, callee.Value)
		}
	case *ast.VariableDeclaratorNode:
		n.declared = append(n.declared, found.Name)
	case *ast.StringNode:
		n.literals = append(n.literals, found.Value)
	}
}

func compile(path, source string) (t Template, err error) {
	if source = strings.TrimSpace(source); source == "" {
		return t, errors.New("the expression is empty")
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return t, explain(source, err)
	}
	var found names
	ast.Walk(&tree.Node, &found)
	if len(found.called) > 0 {
		return t, explain(source, fmt.Errorf("unknown function %q%s", found.called[0], refusal.Hint(found.called[0], slices.Values(builtin.Names))))
	}
	keys, declared := slices.Compact(slices.Sorted(slices.Values(found.used))), []expr.Option{}
	keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(found.declared, key) })
	for _, key := range keys {
		t.Reads, declared = append(t.Reads, Read{key, path}), append(declared, expr.DisableBuiltin(key)) // A key may be named count, or date.
	}
	program, err := expr.Compile(source, declared...) // The bounds hide types, and so some mistakes.
	if err == nil {
		program, err = expr.Compile(source, slices.Concat(declared, misses(), overflows(), bounds())...)
	}
	if err != nil {
		return t, explain(source, err)
	}
	t.literals = found.literals
	t.render = func(scope Scope) (any, error) {
		missed := new(miss)
		values := map[string]any{missName: missed}
		for _, key := range keys {
			values[key] = Decode(scope(key))
		}
		value, err := run(program, values)
		if err == nil && value == nil && missed.object != nil { // It would vanish from a text.
			err = missed
		}
		if err != nil {
			return nil, explain(source, err)
		}
		return withTextKeys(value), nil
	}
	return t, nil
}

// call makes the node with which a patch calls one of its functions.
func call(name string, arguments ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: arguments}
}

func explain(source string, err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		err = errors.New(located.Message)
	}
	switch message := err.Error(); {
	case strings.Contains(message, "memory budget exceeded"):
		err = errLarge
	case message == "unexpected token EOF":
		err = errors.New("it ends too soon")
	case message == `unexpected token Operator("=")`:
		err = errors.New("write == to compare")
	}
	return fmt.Errorf("in `%.200s`: %.300w", source, err)
}

// withTextKeys makes objects of the maps that groupBy and fromPairs give, which JSON could not hold.
func withTextKeys(value any) any {
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.Map:
		object := make(map[string]any, v.Len())
		for key, inner := range v.Seq2() {
			object[Text(key.Interface())] = withTextKeys(inner.Interface())
		}
		return object
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Interface:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = withTextKeys(v.Index(i).Interface())
		}
		return list
	}
	return value
}
