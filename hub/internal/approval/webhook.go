package approval

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/outbound"
)

// notice says what kind of question waits, and where. The receiver is often a shared channel, so it has
// only the hub's own words and names, and nothing that a model, a tool or a peer has written.
type notice struct {
	Hub string `json:"hub"`
	// Text is what chat services show, and they read markup in it. A title has none.
	Text         string    `json:"text"`
	ID           string    `json:"id"`
	Kind         Kind      `json:"kind"`
	Conversation string    `json:"conversation,omitempty"`
	Execution    string    `json:"execution,omitempty"`
	Agent        string    `json:"agent,omitempty"`
	Tool         string    `json:"tool,omitempty"`
	Created      time.Time `json:"created"`
}

// webhook passes over a question that the receiver will never take, which would hold up all that follow.
func webhook(live *config.Live, log *slog.Logger) func(context.Context, *config.Settings, []Approval) (int, error) {
	client := &http.Client{
		Transport: &outbound.Live{Config: live},
		Timeout:   10 * time.Second,
		// A redirect would turn the POST into a GET, which could pass for a delivery.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return func(ctx context.Context, settings *config.Settings, questions []Approval) (int, error) {
		sent, err := postWebhook(ctx, client, settings, questions)
		if err != nil && sent > 0 {
			log.Warn("the webhook refused a notification", "approval", questions[0].ID, "error", err)
			return sent, nil
		}
		return sent, err
	}
}

// postWebhook sends the first question. Its errors leave out the URL, which is often a secret.
func postWebhook(ctx context.Context, client *http.Client, settings *config.Settings, questions []Approval) (sent int, err error) {
	if settings.Notify.Webhook == "" {
		return len(questions), nil
	}
	q := questions[0]
	body, err := json.Marshal(notice{settings.Name, q.Title, q.ID, q.Kind, q.Conversation, q.Execution, q.Agent, q.Tool, q.Created})
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, settings.Notify.Webhook, bytes.NewReader(body))
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Close = true
	response, err := client.Do(request)
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return 1, nil
	}
	if slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, response.StatusCode) {
		sent = 1 // The fault is in this one's body.
	}
	return sent, fmt.Errorf("it answered %s", response.Status)
}
