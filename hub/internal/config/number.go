package config

import (
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// unchecked stands for an any that is a field of its own, such as for_each. Unlike
// those in a map of arguments or settings, it has no schema to say where text is due.
type unchecked any

var (
	anyType, uncheckedType = reflect.TypeFor[any](), reflect.TypeFor[unchecked]()

	// decimal leaves out what is more often a code than a number: 01234, 0x1F, +4917012 and 2024_01.
	decimal    = regexp.MustCompile(`^-?(0|[1-9]\d*|[1-9]\d{0,2}(_\d{3})+)?(\.\d*([eE][-+]?\d+)?)?$`)
	endsInZero = regexp.MustCompile(`\.\d*0$`)
	notDigits  = regexp.MustCompile(`[eE].*|\D`)
)

// asWritten keeps text that looks like a number from being read as one: 007 would become "7".
func asWritten(node ast.Node, t reflect.Type) ast.Node {
	isNumber, wantsText := node.Type() == ast.IntegerType || node.Type() == ast.FloatType, t.Kind() == reflect.String || t == reflect.TypeFor[Names]()
	if wantsText && (isNumber || node.Type() == ast.BoolType) || t.Kind() == reflect.Interface && isNumber && !keepsItsDigits(node) {
		return ast.String(node.GetToken())
	}
	return node
}

// keepsItsDigits reports whether a number, as it is read, has the digits with which it was written.
func keepsItsDigits(number ast.Node) bool {
	digits := func(text string) string { return strings.Trim(notDigits.ReplaceAllString(text, ""), "0") }
	written := number.GetToken().Value
	float, isFloat := number.(*ast.FloatNode)
	return decimal.MatchString(written) && (!isFloat || digits(written) == digits(strconv.FormatFloat(float.Value, 'e', -1, 64)))
}

// checkZeros refuses what could be a price or a version, where nothing says which.
func (s Source) checkZeros(node ast.Node, t reflect.Type, path string) error {
	if float, ok := node.(*ast.FloatNode); ok && t == uncheckedType && endsInZero.MatchString(float.Token.Value) {
		return s.Errorf(path, "%s would become %v; put it in quotes, or write %[2]v", float.Token.Value, float.Value)
	}
	return nil
}
