package template

import (
	"fmt"
	"maps"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// No expression can spell these names.
const missName, lookName, excuseName = "the miss", "to look", "to excuse"

// miss is the last field that an expression has sought in an object that lacks it. expr gives nil for that, as it does for a null.
type miss struct {
	object map[string]any
	field  string
}

func (m *miss) Error() string {
	hint := ""
	if len(m.object) <= 1000 { // It compares with each.
		hint = refusal.Hint(m.field, maps.Keys(m.object))
	}
	return fmt.Sprintf(`there is no field %.60q%.120s; if it may be missing, add ?? ""`, m.field, hint)
}

// looking has an expression note its miss, and drop one that it has allowed for, by a fallback or a comparison.
type looking struct{}

func (looking) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.MemberNode:
		switch n.Property.(type) {
		case *ast.StringNode, *ast.IdentifierNode: // These cost nothing to read twice.
			if !n.Method { // The object comes first, since a ?. within it jumps past this call.
				n.Node = call(lookName, n.Node, n.Property, &ast.IdentifierNode{Value: missName})
			}
		}
	case *ast.BinaryNode:
		switch n.Operator {
		case "??":
			n.Left = call(excuseName, n.Left, &ast.IdentifierNode{Value: missName})
		case "==", "!=", "in", "contains", "startsWith", "endsWith", "matches":
			*node = call(excuseName, n, &ast.IdentifierNode{Value: missName})
		}
	}
}

func misses() []expr.Option {
	look := func(args ...any) (any, error) {
		object, isObject := args[0].(map[string]any)
		field, _ := args[1].(string)
		if _, has := object[field]; isObject && !has {
			*args[2].(*miss) = miss{object, field}
		}
		return args[0], nil
	}
	excuse := func(args ...any) (any, error) {
		*args[1].(*miss) = miss{}
		return args[0], nil
	}
	return []expr.Option{expr.Patch(looking{}), expr.Function(lookName, look), expr.Function(excuseName, excuse)}
}
