package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"
)

var latin = lazy(`^\p{Latin}`)

// term is a word, a number or a currency sign. A sign takes the digits that follow it, since it is theirs.
var term = lazy(`\p{Sc}\d*|\pN+|\p{Latin}+|[^\P{L}\p{Latin}]+`)

// dollars is that sign with the letters that say whose, as in "HK$".
var dollars = lazy(`(?i)\b(us|r|hk|au?|ca?|nz|sg?|nt|mx)\$`)

// currencyName has the signs, the usual names, and the codes that are written in any case or that ISO 4217 lacks.
// Chinese and Japanese have no spaces, so there a currency's character counts anywhere in the term.
var currencyName = lazy(`(?i)^(\p{Sc}|usd|eur|gbp|cny|rmb|jpy|chf|cad|aud|inr|hkd|sgd|btc|eth|sol|bnb|dai|usdc|usdt|` +
	`(dollar|buck|euro|pound|quid|cent|franc|franken|peso|rupee|rupiah|rouble|ruble|dirham|dinar|riyal|shekel|lira|crown|zloty|forint|bitcoin|ether)s?|` +
	`yuan|renminbi|yen|won|baht|rand|reais|naira|ringgit|kron(a|e|er|or)|kr|rs|rp|rm|fr|(?-i:Ft)|zł|kč|lei|tl|руб.*|грн)$|[元圆圓円块塊币幣镑鎊원]|美金`)

// lazy spares the start of every command and plugin a pattern that few need.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// magnitude makes the digits before it another number, as in "$2 million".
var magnitude = lazy(`(?i)^\s*((k|m|mm|mn|bn|mio|mrd|thousand|million|billion|lakh|crore)s?\b|[千万萬亿億]+)`)

// amountOf gives the pattern of a number, with its magnitude, if the texts on its two sides make it an amount of money: a currency
// stands beside it or one word after it, as in "900 Indian rupees", and no other letters are joined to it, as they are in "3D CAD".
func amountOf(number element, before, after string) []element {
	before, after = dollars().ReplaceAllLiteralString(norm.NFKC.String(before), "$"), dollars().ReplaceAllLiteralString(norm.NFKC.String(after), "$")
	times := magnitude().FindString(after)
	after = after[len(times):]
	leading := append([]string{""}, term().FindAllString(before, -1)...)
	lead, trail := leading[len(leading)-1], append(term().FindAllString(after, 2), "")
	joined := func(word string, touches bool) bool { return touches && latin().MatchString(word) && !isCurrency(word) }
	switch {
	case !isCurrency(lead) && !slices.ContainsFunc(trail, isCurrency),
		joined(lead, strings.HasSuffix(before, lead)), joined(trail[0], strings.HasPrefix(after, trail[0])):
		return nil
	case times == "":
		return []element{number}
	}
	return slices.Concat([]element{number}, literal(marksOf(times)), []element{wordEnd})
}

// isCurrency takes most codes only in capitals, as "top", "all" and "try" are among them.
func isCurrency(word string) bool {
	_, err := currency.ParseISO(word)
	return err == nil && word == strings.ToUpper(word) || currencyName().MatchString(word)
}
