package template

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/words"
)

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
		if whole, err := strconv.Atoi(string(v)); err == nil {
			return whole
		} else if number, err := v.Float64(); err == nil && strings.ContainsAny(string(v), ".eE") && digits(string(v)) == digits(strconv.FormatFloat(number, 'e', -1, 64)) {
			return number
		}
	}
	return value
}

// digits gives the significant ones of a number.
func digits(number string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}

// Text gives a value as it stands within a text: a string as it is, nil as nothing, and the rest as JSON.
func Text(value any) string {
	if text, isText := value.(string); isText || value == nil {
		return text
	}
	if text, err := words.JSON(value); err == nil {
		return string(text)
	}
	return fmt.Sprint(value) // Such as the infinity of a division by zero.
}
