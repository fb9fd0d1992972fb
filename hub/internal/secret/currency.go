package secret

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"
)

var latin = lazy(`^\p{Latin}`)

// term is a word, a number or a currency sign. A sign takes the digits that follow it, since it is theirs.
var term = lazy(`\p{Sc}\d*|\pN+|\p{Latin}+|[^\P{L}\p{Latin}]+`)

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

// magnitude makes the digits before it another number, as in "$2 million".
var magnitude = lazy(`(?i)^\s*((k|m|mm|mn|bn|mio|mrd|thousand|million|billion|lakh|crore)s?\b|[千万萬亿億])`)

// isAmount reports whether the texts on the two sides of a number make it an amount of money: a currency
// stands beside it, and no other letters are joined to it, as they are in "3D CAD".
func isAmount(before, after string) bool {
	before, after = nation().ReplaceAllString(norm.NFKC.String(before), "$1"), nation().ReplaceAllString(norm.NFKC.String(after), "$1")
	leading := append([]string{""}, term().FindAllString(before, -1)...)
	lead, trail := leading[len(leading)-1], term().FindString(after)
	joined := func(word string, touches bool) bool { return touches && latin().MatchString(word) && !isCurrency(word) }
	return (isCurrency(lead) || isCurrency(trail)) && !magnitude().MatchString(after) &&
		!joined(lead, strings.HasSuffix(before, lead)) && !joined(trail, strings.HasPrefix(after, trail))
}

// isCurrency takes most codes only in capitals, as "top", "all" and "try" are among them.
func isCurrency(word string) bool {
	_, err := currency.ParseISO(word)
	return err == nil && word == strings.ToUpper(word) || currencyName().MatchString(word)
}
