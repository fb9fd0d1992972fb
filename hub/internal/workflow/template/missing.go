package template

import (
	"fmt"
	"maps"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// No expression can spell these names.
const missName, lookName, copyName, excuseName = "the miss", "to look", "to copy", "to excuse"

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
			n.Left = excused(n.Left)
		case "==", "!=", "in", "contains", "startsWith", "endsWith", "matches":
			*node = excused(n)
		}
	}
}

// excused leaves the miss as it was before a node.
func excused(node ast.Node) ast.Node {
	return call(excuseName, call(copyName, &ast.IdentifierNode{Value: missName}), node, &ast.IdentifierNode{Value: missName})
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
	copied := func(args ...any) (any, error) { return *args[0].(*miss), nil }
	excuse := func(args ...any) (any, error) {
		*args[2].(*miss) = args[0].(miss)
		return args[1], nil
	}
	return []expr.Option{expr.Patch(looking{}), expr.Function(lookName, look), expr.Function(copyName, copied), expr.Function(excuseName, excuse)}
}
