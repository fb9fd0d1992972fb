package web3test

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"sync"
)

// Answer is a service's. With no Status it is 200.
type Answer struct {
	Status     int
	Body       string
	RetryAfter string
}

// Services stands in for the five on the web, under their own paths. Each refuses a request that lacks what its docs require.
type Services struct {
	sync.Mutex
	// Answers are by a name in requires. Each is given once, but for the last.
	Answers map[string][]Answer
	// Asked has the last request for each, and Hold, unless it is nil, may keep one waiting.
	Asked map[string]*http.Request
	Hold  func(name string, r *http.Request)
}

var requires = map[string]struct{ path, query string }{
	"0x":        {"/swap/allowance-holder/price", "chainId sellToken buyToken sellAmount"},
	"paraswap":  {"/prices", "network version side amount srcToken srcDecimals destToken destDecimals"},
	"openocean": {"/v4/", "inTokenAddress outTokenAddress amountDecimals gasPriceDecimals"},
	"token":     {"/api/v1/token_security/", "contract_addresses"},
	"solana":    {"/api/v1/solana/token_security", "contract_addresses"},
	"address":   {"/api/v1/address_security/", "chain_id"},
	"pairs":     {"/token-pairs/v1/", ""},
	"search":    {"/latest/dex/search", "q"},
	"profiles":  {"/token-profiles/latest/v1", ""},
}

// Say sets a service's answers.
func (s *Services) Say(name string, answers ...Answer) {
	s.Lock()
	defer s.Unlock()
	if s.Answers == nil {
		s.Answers, s.Asked = map[string][]Answer{}, map[string]*http.Request{}
	}
	s.Answers[name] = answers
}

func (s *Services) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer := Answer{Status: http.StatusNotFound}
	for name, needs := range requires {
		if strings.HasPrefix(r.URL.Path, needs.path) {
			if s.Hold != nil {
				s.Hold(name, r)
			}
			answer = s.next(name, r)
			for key := range strings.FieldsSeq(needs.query) {
				if r.URL.Query().Get(key) == "" || name == "0x" && r.Header.Get("0x-version") != "v2" {
					answer = Answer{Status: http.StatusBadRequest, Body: fmt.Sprintf(`{"message": "%s or the version is missing"}`, key)}
				}
			}
		}
	}
	w.Header().Set("Retry-After", answer.RetryAfter)
	w.WriteHeader(cmp.Or(answer.Status, http.StatusOK))
	_, _ = w.Write([]byte(answer.Body))
}

func (s *Services) next(name string, r *http.Request) Answer {
	s.Lock()
	defer s.Unlock()
	answers := s.Answers[name]
	if len(answers) == 0 {
		return Answer{Status: http.StatusServiceUnavailable, Body: "<html>Service Unavailable</html>"}
	} else if s.Asked[name] = r; len(answers) > 1 {
		s.Answers[name] = answers[1:]
	}
	return answers[0]
}
