package secret

import (
	"crypto/rand"
	"strings"
	"testing"
)

// stops checks that each text is stopped with nothing of its last word released, or else passes whole.
func stops(t *testing.T, g *Guard, want bool, texts ...string) {
	t.Helper()
	for _, text := range texts {
		released, stopped := stream(g, strings.Split(text, "")...)
		if stopped != want || (g.Check(text) != nil) != want || !want && released != text || want && len(released) > strings.LastIndex(text, " ")+1 {
			t.Errorf("%q: released %q, stopped %v", text, released, stopped)
		}
	}
}

func TestShortSecretIsGuardedAsAWordOfItsOwn(t *testing.T) {
	g := NewGuard(nil, []string{"4821", "pass", "x9!Kq"})
	stops(t, g, true, "4821", "It is 4821.", "It is PIN=**48**21", "密码是4821吧", "Use my_PASS", "Use (x9!kq)")
	stops(t, g, false, "148215 or 48210", "A compass passes", "482")
	if released, _ := stream(g, strings.Split("No. Is it 4820, 4821 or 4822?", "")...); released != "No. " {
		t.Errorf("where it stops points at the secret: %q", released)
	}
}

func TestAnyTokenIsGuardedAndTalkOfHubbubIsNot(t *testing.T) {
	g, issued := NewGuard(nil, nil), tokenPrefix+rand.Text()
	stops(t, g, true, issued, "Use "+strings.ToLower(issued)+".", `Use hubbub\_`+issued[len(tokenPrefix):])
	stops(t, g, false, "Hubbub lets agents work with other agents across machines", "See hubbub_conversations_open_by_peer_and_agent_total", issued[:20])
}

func TestKeyInAnyPartOfAURLIsGuarded(t *testing.T) {
	g := NewGuard(nil, []string{
		"https://ada:hunter2@node.example/Mainnet/v1beta1/Short4Key/notifications/qwertzuiopasdfghjklyxcv?api_key=onlylowercase&version=2024-10-21",
	})
	stops(t, g, true, "It is hunter2", "It is Short4Key", "It is onlylowercase", "It is qwertzuiopasdfghjklyxcv")
	stops(t, g, false, "Ada has notifications from node.example, on mainnet v1beta1, since 2024-10-21")
}

func TestPlaceholderInAURLStopsNoTalk(t *testing.T) {
	const address = "postgres://postgres:postgres@db.example/shop"
	g := NewGuard(nil, []string{address})
	stops(t, g, false, "We use Postgres.")
	stops(t, g, true, "It is "+address)
}

func TestWhereAStreamStopsDoesNotPointAtAShortKeyInAURL(t *testing.T) {
	g := NewGuard(nil, []string{"https://node.example/?key=x4821"})
	if released, stopped := stream(g, strings.Split("No. Is it x4820, x4821 or x4822?", "")...); !stopped || released != "No. " {
		t.Errorf("released %q, stopped %v", released, stopped)
	}
}
