package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"
)

// term is a word, a number or a currency sign. A sign takes the digits that follow it, since it is theirs.
var term = lazy(`\p{Sc}\d*|\d[\d.,]*|\p{Latin}+|[^\P{L}\p{Latin}]+`)

// currencyName has the signs, the usual names, and the codes that are written in any case or that ISO 4217 lacks.
var currencyName = lazy(`(?i)^(\p{Sc}|usd|eur|gbp|cny|rmb|jpy|chf|cad|aud|inr|hkd|sgd|btc|eth|sol|bnb|dai|usdc|usdt|` +
	`(dollar|buck|euro|pound|quid|cent|franc|franken|peso|rupee|rupiah|rouble|ruble|dirham|dinar|riyal|shekel|lira|crown|zloty|forint|bitcoin|ether)s?|` +
	`yuan|renminbi|yen|won|baht|rand|reais|naira|ringgit|kron(a|e|er|or)|kr|rs|rp|rm|fr|ft|zł|kč|lei|tl|руб.*|грн)$|[元圆圓円块塊币幣镑鎊원]|^美金`)

// lazy spares the start of every command and plugin a pattern that few need.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// besideCurrency reports whether the texts on the two sides of a number make it an amount of money.
// A word may stand between it and a currency that follows, as in "1200 US dollars".
func besideCurrency(before, after string) bool {
	lead, trail := term().FindAllString(norm.NFKC.String(before), -1), term().FindAllString(norm.NFKC.String(after), 2)
	return slices.ContainsFunc(append(trail, lead[max(len(lead)-1, 0):]...), isCurrency)
}

// isCurrency takes most codes only in capitals, as "top", "all" and "try" are among them.
func isCurrency(word string) bool {
	_, err := currency.ParseISO(word)
	return err == nil && word == strings.ToUpper(word) || currencyName().MatchString(word)
}
