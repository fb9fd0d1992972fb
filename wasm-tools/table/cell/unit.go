package cell

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Currency gives the one spelling of a currency's sign, code or name, or "" for anything else.
func Currency(text string) string {
	switch code := strings.ToUpper(text); code {
	case "¥", "￥", "元", "RMB", "CNY", "CN¥", "人民币":
		return "¥"
	case "$", "US$", "USD", "美元":
		return "$"
	case "€", "EUR", "欧元":
		return "€"
	case "£", "￡", "GBP", "英镑":
		return "£"
	case "円", "日元":
		return "JPY"
	case "HK$", "港元", "港币":
		return "HKD"
	case "NT$":
		return "TWD"
	case "R$":
		return "BRL"
	case "₹":
		return "INR"
	case "₩":
		return "KRW"
	case "AUD", "BRL", "CAD", "CHF", "CZK", "DKK", "HKD", "INR", "JPY", "KRW", "MXN", "NOK", "NZD", "PLN", "SEK", "SGD", "TWD", "ZAR":
		return code
	default:
		if r, size := utf8.DecodeRuneInString(text); size == len(text) && unicode.Is(unicode.Sc, r) {
			return text
		}
		return ""
	}
}

// Comparable reports whether numbers in two units can be compared or added. A
// bare number takes the other's unit, unless that changes its size: beside
// 98%, nobody can tell whether 1 means 1% or all. Likewise for its sign:
// beside 20 CR, a bare 50 is on the other side of the account.
func Comparable(a, b string) bool {
	return a == b || a == "" && !scales(b) || b == "" && !scales(a)
}

func scales(unit string) bool {
	switch unit {
	case "k", "m", "mn", "b", "bn", "mio", "mrd", "tsd", "mln", "mil", "lakh", "crore", "cr", "dr":
		return true
	}
	return strings.ContainsAny(unit, "%‰百千万萬亿億")
}

// impliesPoint reports whether those who use a unit write a decimal point.
func impliesPoint(unit string) bool {
	return unit == "¥" || unit == "$" || unit == "£" || unit == "JPY" || strings.ContainsAny(unit, "万萬亿億")
}

// readAffixes reads what stands before and after a number's digits.
func readAffixes(before, after string) (unit string, negative, ok bool) {
	if before == "" && after == "" {
		return "", false, true
	}
	signs := 0
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		before, after = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1)
		signs++
	}
	signs += strings.Count(before, "-") + strings.Count(after, "-")
	if strings.HasPrefix(after, "-") && strings.Trim(after, "- ") != "" && !strings.HasPrefix(after, "- ") {
		return "", false, false // 12-A is a code
	}
	before, after = strings.Trim(before, "+- "), strings.Trim(after, "- ")
	switch {
	case Currency(before) != "" && (after == "万" || after == "亿"):
		unit, ok = after+Currency(before), true
	case before != "":
		unit = Currency(before)
		ok = unit != "" && (after == "" || Currency(after) == unit)
	case Currency(after) != "":
		unit, ok = Currency(after), true
	default:
		unit, ok = strings.ToLower(after), isUnit(after)
	}
	return unit, signs == 1, ok && signs <= 1
}

func isUnit(word string) bool {
	const longest = 6
	return utf8.RuneCountInString(word) <= longest && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !strings.ContainsRune("%‰°℃", r)
	})
}
