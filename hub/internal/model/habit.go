package model

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	habitPrefix = "model-habit/" // hash → habit
	// proofs is how many plain replies in a row clear a model that has started in thinking. One may only have skipped it.
	proofs = 3
)

// habit is what a model's replies have shown of whether they start in thinking.
type habit struct {
	Known bool
	// Served is the name that its server gave, which may load another model under the one that it is asked for.
	Served string
	// Doubts counts the plain replies that it has yet to give.
	Doubts int
}

// mayThink matches the names of open-weights and reasoning models: by a size, a publisher, a tag, a file or a family.
var mayThink = regexp.MustCompile(`(?i)\db([^a-z0-9]|$)|[/:]|gguf|(^|[^a-z])r1|think|reason|distill|` +
	`qwen-?[3-9]|qwq|qvq|deepseek|glm|minimax|nemotron|kimi|exaone|olmo|magistral|hunyuan|ernie|mimo|seed-oss|step-?[3-9]|phi-?[4-9]`)

// holds reports whether a reply's text must wait for the closing tag, or for its own end.
func (h habit) holds(name, served string) bool {
	return h.Doubts > 0 || (!h.Known || h.Served != served) && mayThink.MatchString(name+" "+served)
}

// habitKey counts the body in, which can switch a template's thinking on. It is a hash, as a URL may hold a key.
func habitKey(model config.Model) string {
	asked, _ := json.Marshal([]any{model.API, model.URL, model.Model, model.Body}) // A body that is no JSON fails the call.
	return fmt.Sprintf("%s%.16x", habitPrefix, sha256.Sum256(asked))
}

// habitOf takes a model for new if the store cannot say.
func (c *Client) habitOf(model config.Model) (h habit) {
	if c.Store != nil {
		_, _ = c.Store.Get(habitKey(model), &h)
	}
	return h
}

// after gives the habit once there has been a reply. One that has failed has no text.
func (h habit) after(name string, request Request, reply Reply) habit {
	// Some templates open no thinking after a tool's result.
	followsTool := len(request.Messages) > 0 && request.Messages[len(request.Messages)-1].Role == ToolRole
	switch {
	case reply.unmarked:
		return habit{true, reply.served, proofs}
	case reply.Text == "" || reply.CutOff || !h.holds(name, reply.served) || h.Doubts > 0 && followsTool:
		return h
	}
	return habit{true, reply.served, max(h.Doubts-1, 0)}
}

// learn writes only what is news. If that fails, the next reply shows it again.
func (c *Client) learn(model config.Model, request Request, reply Reply) {
	if c.Store == nil || request.habit.after(model.Model, request, reply) == request.habit {
		return
	}
	key := habitKey(model)
	_ = c.Store.Update(func(tx *store.Tx) error {
		var now habit // Another call may have ended meanwhile.
		tx.Get(key, &now)
		tx.Put(key, now.after(model.Model, request, reply))
		return nil
	})
}
