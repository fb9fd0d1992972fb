package conformance

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestNoRuleLacksACaseAndNoCaseARule(t *testing.T) {
	spec, err := os.ReadFile("../protocol/SPEC.md")
	must(t, err)
	cases, err := loadCases("cases/*.yaml")
	must(t, err)
	for _, file := range []string{"plugins.yaml", "folder.yaml"} {
		more, err := loadCases(file)
		must(t, err)
		cases = append(cases, more...)
	}
	covered := map[string]bool{}
	for _, found := range regexp.MustCompile(`\*\*([A-Z]+\d+)\.\*\*`).FindAllSubmatch(spec, -1) {
		covered[string(found[1])] = false
	}
	for _, c := range cases {
		if _, ok := covered[c.Rule]; !ok {
			t.Errorf("%q names %q, which is no rule of SPEC.md", c.Name, c.Rule)
		}
		covered[c.Rule] = true
	}
	for rule, ok := range covered {
		if !ok {
			t.Errorf("%s has no case", rule)
		}
	}
}

func TestKeyCasesDoNotDriftFromTheVectors(t *testing.T) {
	written, err := os.ReadFile("../protocol/vectors.json")
	must(t, err)
	var vectors map[string]any
	must(t, json.Unmarshal(written, &vectors))
	cases, err := files.ReadFile("cases/keys.yaml")
	must(t, err)
	for name, value := range vectors {
		if value, ok := value.(string); ok && !strings.Contains(string(cases), value) {
			t.Errorf("no case has the vector %s, %s", name, value)
		}
	}
}
