package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Source says where each value of a file came from.
type Source struct {
	File    string
	lines   map[string]int    // by path, such as "public.tools.0"
	order   map[string]int    // of the keys, which may share a line
	anchors map[string]string // the path of each, by its name
}

// Errorf reports a fault in the value at path or, if the file lacks that, in what holds it.
func (s Source) Errorf(path, format string, args ...any) error {
	for path != "" && s.lines[path] == 0 {
		path = path[:max(strings.LastIndex(path, "."), 0)]
	}
	return s.errorAt(max(s.lines[path], 1), format, args...)
}

// Has reports whether the file has a key.
func (s Source) Has(path string) bool { return s.lines[path] != 0 }

func (s Source) errorAt(line int, format string, args ...any) error {
	return refusal.Invalid.Errorf("%s:%d: %s", s.File, line, fmt.Sprintf(format, args...))
}

// pastedSpaces matches a line up to its value, where text from a web page has no-break spaces.
var pastedSpaces = regexp.MustCompile(`(?m)^[ \x{a0}-]*(\w+:[ \x{a0}]*)?`)

// groupedNumber matches an amount that a list in brackets would cut in two.
var groupedNumber = regexp.MustCompile(`\d,\d{2,3}(\.\d+)?\D*$`)

// Decode reads a YAML file into the struct that v points to, over its defaults.
// Keys match in any letter case, with "-" or " " for "_".
func Decode(file string, content []byte, v any) (Source, error) {
	source := Source{File: file, lines: map[string]int{}, order: map[string]int{}, anchors: map[string]string{}}
	text, err := Text(file, content)
	if err != nil {
		return source, err
	}
	body, err := source.body(tidy(text))
	if err != nil || body == nil {
		return source, err
	}
	if err := source.walk(body, reflect.TypeOf(v), ""); err != nil {
		return source, err
	}
	// A key that comes twice by now has overridden a merged one.
	return source, source.explain(yaml.NodeToValue(body, v, yaml.DisallowUnknownField(), yaml.AllowDuplicateMapKey()))
}

// tidy gives a text the line ends and the spaces that YAML expects.
func tidy(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return pastedSpaces.ReplaceAllStringFunc(text, func(layout string) string { return strings.ReplaceAll(layout, "\u00a0", " ") })
}

// body parses a file's one document. An empty file has none.
func (s Source) body(text string) (body ast.Node, err error) {
	parsed, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		return nil, cmp.Or(s.unquoted(text, err), s.explain(err))
	}
	for _, document := range parsed.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType || document.Body.Type() == ast.NullType {
			continue
		}
		if body != nil {
			return nil, s.errorAt(lineOf(document.Body), "a second document starts here, and a file holds only one")
		}
		body = document.Body
	}
	return body, nil
}

// needsQuotes matches a line with an expression or a cron time that is not in quotes.
var needsQuotes = regexp.MustCompile(`(?i)^[^#]*?\b(?:cron: +[*@]|(?:when|while|for_each): +[^\s"'|>\[]|\w+: +[^"'#]*\{\{)|^[ -]*\$\{\{`)

// unquoted explains a fault on a line whose value YAML has taken for its own syntax.
func (s Source) unquoted(text string, err error) error {
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		lines, at := strings.Split(text, "\n"), located.GetToken().Position.Line
		if at >= 1 && at <= len(lines) && needsQuotes.MatchString(lines[at-1]) && !strings.Contains(lines[at-1], "\t") {
			return s.errorAt(at, `%s; a cron time or an expression may need quotes around the whole value, as in "${{ a }}"`, located.GetMessage())
		}
	}
	return nil
}

// inherit gives a path the keys of an anchor that it is, or merges, as if they were written there.
func (s Source) inherit(node ast.Node, path string) {
	switch n := node.(type) {
	case *ast.SequenceNode:
		for _, alias := range n.Values {
			s.inherit(alias, path)
		}
	case *ast.AliasNode:
		from, known := s.anchors[n.Value.GetToken().Value]
		for key, line := range maps.Clone(s.lines) {
			if rest, inside := strings.CutPrefix(key, from+"."); known && inside && len(s.lines) < maxFile/8 { // Aliases of aliases multiply.
				s.lines[path+"."+rest] = cmp.Or(s.lines[path+"."+rest], line)
			}
		}
	}
}

// fieldName gives a key as a struct's tag spells it.
func fieldName(key string) string {
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(key))
}

// walk notes the line of each value, and checks it against the type that it is to fill.
func (s Source) walk(node ast.Node, t reflect.Type, path string) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch n := node.(type) {
	case *ast.AnchorNode:
		s.anchors[n.Name.GetToken().Value] = path
		n.Value = asWritten(n.Value, t)
		return s.walk(n.Value, t, path)
	case *ast.AliasNode:
		if _, known := s.anchors[n.Value.GetToken().Value]; !known && t.Kind() == reflect.String {
			return s.Errorf(path, "%s starts with *, so it needs quotes", path)
		}
		s.inherit(n, path)
		return nil
	case *ast.TagNode:
		if !strings.HasPrefix(n.Start.Value, "!!") { // YAML would drop that word in silence.
			return s.Errorf(path, "%s starts with !, so it needs quotes", path)
		}
		return nil
	case *ast.NullNode:
		return nil
	case *ast.MappingNode:
		if t.Kind() == reflect.Struct || t.Kind() == reflect.Map || t.Kind() == reflect.Interface {
			return s.walkMapping(n, t, path)
		}
	case *ast.SequenceNode:
		if t.Kind() == reflect.Slice || t.Kind() == reflect.Interface {
			return s.walkSequence(n, element(t), path)
		}
	default:
		err := yaml.NodeToValue(node, reflect.New(t).Interface())
		if _, unfit := errors.AsType[yaml.Error](err); err != nil && !unfit {
			return s.Errorf(path, "%s: %v", path, err)
		} else if err == nil && (t.Kind() != reflect.Int || node.Type() != ast.FloatType) {
			return s.checkZeros(node, t, path)
		}
	}
	return s.errorAt(cmp.Or(s.lines[path], lineOf(node)), "%s must be %s", cmp.Or(path, "the file"), shape(t))
}

func (s Source) walkMapping(node *ast.MappingNode, t reflect.Type, path string) error {
	fields := fieldsOf(t)
	if i := slices.IndexFunc(node.Values, func(pair *ast.MappingValueNode) bool { return pair.Key.IsMergeKey() }); i > 0 { // The decoder lets the last win.
		node.Values = slices.Concat(node.Values[i:i+1], node.Values[:i], node.Values[i+1:])
	}
	for _, pair := range node.Values {
		if pair.Key.IsMergeKey() {
			defer s.inherit(pair.Value, path) // Its own keys come first.
			continue
		}
		key, inner := pair.Key.GetToken().Value, element(t)
		if t.Kind() == reflect.Struct {
			written := key
			key = fieldName(written)
			name, isText := pair.Key.(*ast.StringNode)
			if inner = fields[key]; inner == nil || !isText {
				return s.errorAt(lineOf(pair.Key), "unknown key %q%s", written, refusal.Hint(written, maps.Keys(fields)))
			}
			if name.Value = key; inner == anyType {
				inner = uncheckedType
			}
		} else {
			pair.Key = asWritten(pair.Key, reflect.TypeFor[string]()).(ast.MapKeyNode)
		}
		innerPath := strings.TrimPrefix(path+"."+key, ".")
		if first := s.lines[innerPath]; first != 0 && t.Kind() == reflect.Struct {
			return s.errorAt(lineOf(pair.Key), "%s is already set on line %d", innerPath, first)
		}
		s.lines[innerPath], s.order[innerPath] = lineOf(pair.Key), len(s.order)
		pair.Value = asWritten(pair.Value, inner)
		if err := s.walk(pair.Value, inner, innerPath); err != nil {
			return err
		}
	}
	return nil
}

func (s Source) walkSequence(node *ast.SequenceNode, item reflect.Type, path string) error {
	for i, value := range node.Values {
		innerPath := path + "." + strconv.Itoa(i)
		s.lines[innerPath] = lineOf(value)
		if split := node.Values[max(i-1, 0)].GetToken().Value + "," + value.GetToken().Value; i > 0 && item.Kind() == reflect.String &&
			groupedNumber.MatchString(split) && value.GetToken().Origin == value.GetToken().Value {
			return s.Errorf(innerPath, "%s may be one entry or two; put it in quotes, or a space after the comma", split)
		}
		node.Values[i] = asWritten(value, item)
		if err := s.walk(node.Values[i], item, innerPath); err != nil {
			return err
		}
	}
	return nil
}

// explain gives a library error the same form as ours.
func (s Source) explain(err error) error {
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		message := located.GetMessage()
		if strings.Contains(message, "'\t'") {
			message = "YAML is indented with spaces, and this line has a tab"
		} else if strings.Contains(message, "'`'") {
			message = "YAML cannot start with a backtick; remove the Markdown fence, or put the value in quotes"
		}
		return s.errorAt(located.GetToken().Position.Line, "%s", message)
	}
	if err != nil {
		return s.errorAt(1, "%v", err)
	}
	return nil
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }

// element gives the type of what a map or a slice holds. What an any holds is any.
func element(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Map || t.Kind() == reflect.Slice {
		return t.Elem()
	}
	return t
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if key := field.Tag.Get("yaml"); key != "" && key != "-" {
				fields[key] = field.Type
			}
		}
	}
	return fields
}

func shape(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "a block of `key: value` lines"
	case reflect.Slice:
		return "a list, such as [one, two]"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	default:
		return "one value; put it in quotes if it holds \": \" or starts with a bracket"
	}
}
