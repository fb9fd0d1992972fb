// Package template reads the expressions of a workflow, and the texts that hold them between
// ${{ and }}. A value that is put in is never read as a template again. It touches nothing.
package template

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const opening, closing = "${{", "}}"

// Template is a value whose texts may hold expressions.
type Template struct {
	render func(Scope) (any, error)
	// Reads has each key that it names, with where in the value.
	Reads []Read
	// literals are the texts that an expression spells out.
	literals []string
}

// Prose is a text that is rendered as a []Passage, so that what was written can be told from what was put in.
type Prose string

// Passage is a part of a Prose. Keys are those whose text it may hold.
type Passage struct {
	Text string
	Keys []string
}

// Read is the use of a key.
type Read struct{ Key, Path string }

// Fault is a mistake at a path.
type Fault struct {
	Path string
	Err  error
}

func (f *Fault) Error() string { return f.Err.Error() }

// Render gives the value. A text that is one expression and nothing else keeps that expression's type.
func (t Template) Render(scope Scope) (any, error) { return t.render(scope) }

// Parse reads a text, or maps and lists that hold texts. The path says where the value is.
func Parse(path string, value any) (t Template, fault *Fault) {
	var parts []Template
	add := func(key string, value any) {
		part, partFault := Parse(path+"."+key, value)
		if parts, t.Reads = append(parts, part), append(t.Reads, part.Reads...); fault == nil {
			fault = partFault
		}
	}
	switch v := value.(type) {
	case string:
		return parseText(path, v)
	case Prose:
		return parseProse(path, string(v))
	case []any:
		for i, item := range v {
			add(strconv.Itoa(i), item)
		}
		t.render = func(scope Scope) (any, error) { return renderAll(parts, scope) }
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		for _, key := range keys {
			add(key, v[key])
		}
		t.render = func(scope Scope) (any, error) {
			values, err := renderAll(parts, scope)
			object := make(map[string]any, len(values))
			for i, value := range values {
				object[keys[i]] = value
			}
			return object, err
		}
	default:
		t.render = func(Scope) (any, error) { return value, nil }
	}
	return t, fault
}

func renderAll(parts []Template, scope Scope) (values []any, err error) {
	values = make([]any, len(parts))
	for i := 0; i < len(parts) && err == nil; i++ {
		values[i], err = parts[i].render(scope)
	}
	return values, err
}

// split cuts a text into what is plain and its expressions.
func split(path, text string) (parts []Template, reads []Read, fault *Fault) {
	for rest := text; rest != ""; {
		plain, inner, opens := strings.Cut(rest, opening)
		if rest = ""; plain != "" {
			parts = append(parts, Template{render: func(Scope) (any, error) { return plain, nil }})
		}
		if opens {
			var part Template
			if part, rest, fault = parseEnclosed(path, inner); fault != nil {
				return nil, nil, fault
			}
			parts, reads = append(parts, part), append(reads, part.Reads...)
		}
	}
	return parts, reads, nil
}

func parseText(path, text string) (Template, *Fault) {
	parts, reads, fault := split(path, text)
	if len(parts) == 1 {
		return parts[0], nil
	}
	return Template{Reads: reads, render: func(scope Scope) (any, error) {
		values, err := renderAll(parts, scope)
		var joined strings.Builder
		for _, value := range values {
			joined.WriteString(Text(value))
		}
		return joined.String(), err
	}}, fault
}

func parseProse(path, text string) (Template, *Fault) {
	parts, reads, fault := split(path, text)
	return Template{Reads: reads, render: func(scope Scope) (any, error) {
		values, err := renderAll(parts, scope)
		passages := make([]Passage, len(values))
		for i, value := range values {
			passages[i].Text = strings.ToValidUTF8(Text(value), "\uFFFD") // An expression can cut a text inside a character.
			if parts[i].borrows(value) {
				passages[i].Keys = parts[i].Keys()
			}
		}
		return passages, err
	}}, fault
}

// borrows reports whether a value of an expression may have words that its author has not written.
func (t Template) borrows(value any) bool {
	switch v := value.(type) {
	case nil, bool, int, float64, json.Number:
		return false
	case string:
		return v != "" && !slices.Contains(t.literals, v)
	}
	return true
}

// Keys gives those that it names.
func (t Template) Keys() (keys []string) {
	for _, read := range t.Reads {
		keys = append(keys, read.Key)
	}
	return keys
}

// parseEnclosed reads up to the first }} that ends an expression, since one may hold a map or a string.
func parseEnclosed(path, text string) (t Template, rest string, fault *Fault) {
	fault = &Fault{path, errors.New(`a ${{ here has no }}; if it holds " #", which starts a comment in YAML, put the whole value in quotes`)}
	for tries, from := 0, 0; tries < 20; tries++ {
		end := strings.Index(text[from:], closing)
		if end < 0 {
			break
		}
		t, err := compile(path, text[:from+end])
		if err == nil {
			return t, text[from+end+len(closing):], nil
		} else if tries == 0 {
			fault = &Fault{path, err}
		}
		from += end + 1
	}
	return t, "", fault
}

// ParseExpression reads one expression, with or without its ${{ }}.
func ParseExpression(path, text string) (Template, *Fault) {
	if text = strings.TrimSpace(text); strings.EqualFold(text, "true") || strings.EqualFold(text, "false") { // YAML also has True and TRUE.
		text = strings.ToLower(text)
	}
	inner, enclosed := strings.CutPrefix(text, opening)
	if !enclosed {
		inner += " " + closing
	}
	t, rest, fault := parseEnclosed(path, inner)
	if fault == nil && rest != "" || fault != nil && strings.Contains(inner, opening) {
		fault = &Fault{path, fmt.Errorf("this must be one expression, such as %s score > 7 %s", opening, closing)}
	}
	return t, fault
}
