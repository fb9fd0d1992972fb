package conformance

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestPeerInRustPairsAndHasItsOutcomeApproved(t *testing.T) {
	if _, err := exec.LookPath("cargo"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs cargo")
	}
	model := httptest.NewServer(http.HandlerFunc(Model))
	defer model.Close()
	hub, err := startProgram(t.Context(), build(t), model.URL, usualLimits)
	must(t, err)
	defer hub.close()
	code, err := hub.field(t.Context(), inviting, "code")
	must(t, err)

	var progress strings.Builder
	peer := exec.CommandContext(t.Context(), "cargo", "run", "--locked", "--quiet", "--", hub.QUIC, code)
	peer.Dir, peer.Stderr = "rustpeer", &progress
	output, err := peer.Output()
	_, id, _ := strings.Cut(strings.TrimSpace(string(output)), "approved ")
	if err != nil || strings.Count(string(output), "speaker: hello") != 2 {
		t.Fatalf("%v\n%s%s", err, output, &progress)
	}
	// Only the hub can say that both have derived the same digest.
	if state, err := hub.field(t.Context(), "GET /conversations/"+id, "state"); state != "approved" {
		t.Fatalf("the conversation is %q: %v", state, err)
	}
}
