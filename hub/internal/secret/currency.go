package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"
)

// term is a word, a number or a currency sign.
var term = lazy(`\p{Sc}|\pN+|\p{Latin}+|[^\P{L}\p{Latin}]+`)

// nation says whose currency follows, as in "HK$" or "Swiss francs". Its group is the sign.
var nation = lazy(`(?i)\b(?:(?:us|r|hk|au?|ca?|nz|sg?|nt|mx)(\$)|(?:us|canadian|australian|swiss|british)\s)`)

// currencyName has the signs, the usual names, and the codes that are written in any case or that ISO 4217 lacks.
var currencyName = lazy(`(?i)^(\p{Sc}|usd|eur|gbp|cny|rmb|jpy|chf|cad|aud|inr|hkd|sgd|btc|eth|sol|bnb|dai|usdc|usdt|` +
	`(dollar|buck|euro|pound|quid|cent|franc|franken|peso|rupee|rupiah|rouble|ruble|dirham|dinar|riyal|shekel|lira|crown|zloty|forint|bitcoin|ether)s?|` +
	`yuan|renminbi|yen|won|baht|rand|reais|naira|ringgit|kron(a|e|er|or)|kr|rs|rp|rm|fr|(?-i:Ft)|zł|kč|lei|tl|руб.*|грн|美金|\p{Han}{0,3}[元圆圓円块塊币幣镑鎊원][钱錢]?)$`)

// lazy spares the start of every command and plugin a pattern that few need.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// onlyCurrency reports whether the texts on the two sides of a number name a currency, and say nothing else.
func onlyCurrency(before, after string) bool {
	terms := term().FindAllString(nation().ReplaceAllString(norm.NFKC.String(before+" "+after), "$1"), -1)
	return len(terms) > 0 && !slices.ContainsFunc(terms, func(word string) bool { return !isCurrency(word) })
}

// isCurrency takes most codes only in capitals, as "top", "all" and "try" are among them.
func isCurrency(word string) bool {
	_, err := currency.ParseISO(word)
	return err == nil && word == strings.ToUpper(word) || currencyName().MatchString(word)
}
