package document

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/hubbub/hubbub/hub/internal/words"
)

const emphasis = "*_` \t\u00a0"

// parseChecklist reads the items `type[/variant][: description]` under the headings Required and Recommended, and under their subheadings.
func parseChecklist(text string) (required, recommended []Entry, problems []string) {
	const most = 500
	required, recommended = []Entry{}, []Entry{}
	var (
		sections      = map[string]*[]Entry{"required": &required, "recommended": &recommended}
		under         *[]Entry
		level, number int // of the heading that we are under, and of the line
		fenced        bool
	)
	for line := range strings.Lines(strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text)) {
		number++
		line = words.OneLine(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		}
		if fenced || line == "" || len(required)+len(recommended)+len(problems) == most {
			continue
		}
		match := bullet.FindStringSubmatch(line)
		if match == nil {
			depth := len(line) - len(strings.TrimLeft(line, "#"))
			heading := append(strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return !unicode.IsLetter(r) }), "")
			if section := sections[heading[0]]; section != nil && (depth > 0 || len(heading) <= 3) {
				under, level = section, cmp.Or(depth, 6)
			} else if depth > 0 && (depth <= level || heading[0] == "optional") {
				under = nil
			}
			continue
		}
		switch entry, err := parseItem(match[1] + match[2]); {
		case under != nil && err == nil:
			*under = append(*under, entry)
		case under != nil:
			problems = append(problems, fmt.Sprintf("%s:%d: %v", checklistName, number, err))
		case err == nil:
			problems = append(problems, fmt.Sprintf("%s:%d: %s is under no heading Required or Recommended", checklistName, number, entry.Type))
		}
	}
	return required, recommended, problems
}

var bullet = regexp.MustCompile(`^(?:[-*+–•]|\d+[.)]) (.*)|^[-–•](\pL.*)`)

func parseItem(item string) (Entry, error) {
	for _, box := range []string{"[ ]", "[x]", "[X]"} {
		item = strings.TrimPrefix(item, box)
	}
	name, description, _ := strings.Cut(strings.Replace(item, "：", ":", 1), ":")
	kind, variant, hasVariant := strings.Cut(strings.Trim(name, emphasis), "/")
	if name = strings.ToLower(kind); hasVariant && name == "config" {
		name += "/" + strings.ToLower(variant)
	} else if hasVariant {
		name += "/" + variant
	}
	return Entry{Type: name, Description: fmt.Sprintf("%.1000s", strings.TrimSpace(strings.TrimPrefix(description, "**")))}, suggestedID("_", name).check()
}
