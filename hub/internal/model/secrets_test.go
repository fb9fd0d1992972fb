package model

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/config"
)

func TestKeyGoesOnlyInTheHeaderThatIsMeantForIt(t *testing.T) {
	model := named("a", nil)
	request := func() string {
		s, _ := try(t, model, nil, answer{status: 401})
		return fmt.Sprint(s.requests[0].URL, " ", s.requests[0].Header)
	}
	model.URL, model.Headers = "http://a.test/m?api-version=1", map[string]string{"api-key": "${KEY}", "X-Gate": "Bearer ${GATE}"}
	contains(t, request(), "/m/chat/completions?api-version=1 ", "Api-Key:[sk-secret]", "X-Gate:[Bearer sk-gate]", "!Authorization")
	model.API, model.Headers = config.Anthropic, nil
	for _, model.URL = range []string{"http://a.test", "http://a.test/v1/", "http://a.test/v1/messages"} {
		contains(t, request(), "a.test/v1/messages ", "X-Api-Key:[sk-secret]", "Anthropic-Version:[2023-06-01]", "!Authorization")
	}
}

func TestMissingSecretIsNamedAndNothingIsSent(t *testing.T) {
	model := named("a", nil)
	model.Headers = map[string]string{"api-key": "${UNSET}"}
	tries(t, model, []answer{hello}, "(0 requests", "its key, UNSET, is not set")
}

func TestNoPartOfASecretIsInAnError(t *testing.T) {
	model := named("a", nil)
	model.URL, model.Headers = "http://a.test?code=sk-in-query", map[string]string{"X-Gateway": "Bearer sk-in-header ${GATE}"}
	for pad := range 750 { // Wherever the message is cut.
		text := strings.Repeat("x", pad) + " sk-secret sk-in-query sk-in-header sk-gate"
		tries(t, model, []answer{{status: 401, body: text}}, "401", "!sk-")
		tries(t, model, []answer{{status: 200, body: raw("data: " + text)}}, "not a chat completion chunk", "!sk-")
	}
}

func TestEscapedEchoOfASecretIsInNoError(t *testing.T) {
	model := named("a", nil)
	model.URL, model.Headers = "http://a.test?code=sk-in%2Bquery%3D", map[string]string{"X-Gateway": "sk-in/header&"}
	tries(t, model, []answer{{status: 401, body: `bad sk-in%2Bquery%3D "sk-in\/header&" sk-in/header&amp;`}}, "401", "!sk-")
	tries(t, model, []answer{{status: 401, body: `bad "sk-in/header\u0026"`}}, "401", "!sk-")
}

func TestRedirectNeverTakesARequestToAnotherHost(t *testing.T) {
	for to, want := range map[string]string{
		"/moved":              "a: Hi (2 requests",
		"https://b.test/":     "answered 307 Temporary Redirect: the redirect to https://b.test is not followed",
		"https://sub.a.test/": "(1 requests",
		"https://a.test:444/": "(1 requests",
		"http://a.test/":      "(1 requests",
	} {
		model := named("a", nil)
		model.URL = "https://a.test"
		tries(t, model, []answer{{status: 307, header: "Location", value: to}, hello}, want)
	}
}
