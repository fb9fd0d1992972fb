package template

import (
	"fmt"
	"math"
	"math/big"
	"reflect"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm/runtime"
)

// wholeName is one that no expression can spell, and so are those of the operators.
const wholeName = "fit to be whole"

// operators are those with which expr lets a whole number wrap around.
var operators = map[string]struct {
	plain func(a, b any) any
	exact func(result, a, b *big.Int) *big.Int
}{"+": {runtime.Add, (*big.Int).Add}, "-": {runtime.Subtract, (*big.Int).Sub}, "*": {runtime.Multiply, (*big.Int).Mul}}

// checking puts calls that refuse an overflow in place of an expression's arithmetic.
type checking struct{}

func (checking) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.BinaryNode:
		if _, wraps := operators[n.Operator]; wraps {
			*node = call(n.Operator, n.Left, n.Right)
		}
	case *ast.BuiltinNode:
		switch n.Name {
		case "int":
			n.Arguments[0] = call(wholeName, n.Arguments[0])
		case "sum":
			var term ast.Node = &ast.PointerNode{}
			if len(n.Arguments) == 2 {
				term = n.Arguments[1].(*ast.PredicateNode).Node
			}
			adding := &ast.PredicateNode{Node: call("+", &ast.PointerNode{Name: "acc"}, term)}
			*node = &ast.BuiltinNode{Name: "reduce", Arguments: []ast.Node{n.Arguments[0], adding, &ast.IntegerNode{}}}
		}
	}
}

func overflows() []expr.Option {
	tooLarge := func(number any) error {
		return fmt.Errorf("%v is too large for a whole number; reckon with float(), which rounds", number)
	}
	whole := func(args ...any) (any, error) {
		if number, isFloat := args[0].(float64); isFloat && (math.IsNaN(number) || math.Abs(number) >= math.MaxInt64) {
			return nil, tooLarge(number)
		}
		return args[0], nil
	}
	options := []expr.Option{expr.Patch(checking{}), expr.Function(wholeName, whole)}
	for name, operator := range operators {
		options = append(options, expr.Function(name, func(args ...any) (any, error) {
			if a, b := reflect.ValueOf(args[0]), reflect.ValueOf(args[1]); a.CanInt() && b.CanInt() {
				if result := operator.exact(new(big.Int), big.NewInt(a.Int()), big.NewInt(b.Int())); !result.IsInt64() {
					return nil, tooLarge(result)
				}
			}
			return operator.plain(args[0], args[1]), nil
		}))
	}
	return options
}
