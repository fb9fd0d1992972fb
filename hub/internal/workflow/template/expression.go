package template

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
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
		program, err = expr.Compile(source, append(declared, bounds()...)...)
	}
	if err != nil {
		return t, explain(source, err)
	}
	t.literals = found.literals
	t.render = func(scope Scope) (any, error) {
		values := make(map[string]any, len(keys))
		for _, key := range keys {
			values[key] = Decode(scope(key))
		}
		value, err := run(program, values)
		if err != nil {
			return nil, explain(source, err)
		}
		return withTextKeys(value), nil
	}
	return t, nil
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

// Decode reads JSON. A number that neither an int nor a float holds exactly keeps its digits, and is no use in sums.
func Decode(text json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // Nothing at all is nil.
	return withNumbers(value)
}

func withNumbers(value any) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = withNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withNumbers(v[key])
		}
	case json.Number:
		const exactDigits = 17
		mantissa, _, _ := strings.Cut(strings.ToLower(string(v)), "e")
		if whole, err := strconv.Atoi(string(v)); err == nil {
			return whole
		} else if number, err := v.Float64(); err == nil && strings.ContainsAny(string(v), ".eE") && len(strings.Trim(mantissa, "-0.")) <= exactDigits+1 {
			return number
		}
	}
	return value
}

// JSON writes a value with its text as it is.
func JSON(value any) (json.RawMessage, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// Text gives a value as it stands within a text: a string as it is, nil as nothing, and the rest as JSON.
func Text(value any) string {
	if text, isText := value.(string); isText || value == nil {
		return text
	}
	if text, err := JSON(value); err == nil {
		return string(text)
	}
	return fmt.Sprint(value) // Such as the infinity of a division by zero.
}
