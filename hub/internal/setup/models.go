package setup

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// pastedKey starts the name of the secret that a pasted key is kept in. Each gets a new one, so
// that no key is ever in place while the file still names another server.
const pastedKey = "MODEL_KEY_"

// Model is an entry under `models`.
type Model struct {
	Name string `json:"name"`
	ModelFields
	Version string `json:"version" doc:"That of hubbub.yaml"`
}

// ModelFields are the settings that every model has.
type ModelFields struct {
	API   string `json:"api,omitempty" doc:"openai or anthropic"`
	URL   string `json:"url,omitempty"`
	Model string `json:"model" doc:"The name by which its server knows it"`
	Key   string `json:"key,omitempty" doc:"The name of a secret or an environment variable"`
}

// ModelEdit sets a model's fields. Its other settings stay.
type ModelEdit struct {
	ModelFields
	Version string `json:"version,omitempty" doc:"The model's, as it was read. None adds a new one"`
	Secret  string `json:"secret,omitempty" doc:"The key itself, which is stored as a secret that key then names"`
}

func modelOf(files *config.Config, name string) Model {
	m := files.Models[name]
	return Model{name, ModelFields{m.API, m.URL, m.Model, m.Key}, files.File(config.SettingsFile).Version}
}

// ListModels gives the models, by name.
func (e *Editor) ListModels(who auth.Caller) ([]Model, error) {
	files, err := e.read(who)
	if err != nil {
		return nil, err
	}
	models := []Model{}
	for _, name := range slices.Sorted(maps.Keys(files.Models)) {
		models = append(models, modelOf(files, name))
	}
	return models, nil
}

// SaveModel adds a model, or changes one.
func (e *Editor) SaveModel(who auth.Caller, name string, edit ModelEdit) (Model, error) {
	files, err := e.read(who)
	if err != nil {
		return Model{}, err
	}
	old, known := files.Models[name]
	if edit.Secret != "" {
		edit.Key = pastedKey + rand.Text()[:6]
	}
	switch {
	case known && edit.Version == "":
		return Model{}, refusal.Conflict.Errorf("there is already a model %s; choose another name, or edit that one", name)
	case edit.Version != "" && edit.Version != modelOf(files, name).Version:
		return Model{}, config.Stale(config.SettingsFile)
	case !known && !config.ValidWord(name):
		return Model{}, refusal.Invalid.Errorf("a model's name has %s", config.WordRule)
	case known && serverOf(old.URL) != serverOf(edit.URL) && (old.Key != "" && edit.Key == old.Key || len(old.Headers) > 0):
		return Model{}, refusal.Conflict.Errorf("that would send the key or the headers for %s to another server; give its own key, or add it under another name", serverOf(old.URL))
	}
	changes := config.Changes{}
	for key, value := range map[string][2]string{"api": {old.API, edit.API}, "url": {old.URL, edit.URL}, "model": {old.Model, edit.Model}, "key": {old.Key, edit.Key}} {
		if typed := strings.TrimSpace(value[1]); typed == "" {
			changes[key] = nil
		} else if typed != value[0] {
			changes[key] = typed
		}
	}
	if edit.Secret != "" {
		if _, err := e.Secrets.Set(who, edit.Key, edit.Secret); err != nil {
			return Model{}, err
		}
	}
	files, err = e.changeModel(who, files, name, changes)
	e.dropUnused(who, old.Key, edit.Key)
	if err != nil {
		return Model{}, err
	}
	return modelOf(files, name), nil
}

func serverOf(address string) string {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return address
	}
	return u.Scheme + "://" + u.Host
}

// RemoveModel takes out a model that nothing names.
func (e *Editor) RemoveModel(who auth.Caller, name string) (Model, error) {
	files, old, err := e.findModel(who, name)
	if err != nil {
		return Model{}, err
	}
	_, err = e.changeModel(who, files, name, nil)
	e.dropUnused(who, old.Key)
	return modelOf(files, name), err
}

func (e *Editor) findModel(who auth.Caller, name string) (*config.Config, config.Model, error) {
	files, err := e.read(who)
	if err != nil {
		return nil, config.Model{}, err
	}
	found, err := files.Model(name)
	return files, found, err
}

func (e *Editor) changeModel(who auth.Caller, files *config.Config, name string, change any) (*config.Config, error) {
	return e.changeSettings(who, files, config.Changes{"models": config.Changes{name: change}})
}

// dropUnused forgets the pasted keys that the settings no longer name.
func (e *Editor) dropUnused(who auth.Caller, keys ...string) {
	for _, key := range keys {
		if strings.HasPrefix(key, pastedKey) && !strings.Contains(e.Config.Now().File(config.SettingsFile).Text, key) {
			_, _ = e.Secrets.Remove(who, key) // One that is left does no harm, and is listed.
		}
	}
}

// Trial is the result of testing a model.
type Trial struct {
	Milliseconds int64 `json:"milliseconds" doc:"Until its first token"`
}

// TestModel asks a model for a word or, if it embeds, a vector, once and with no fallback.
// It hears the reply out, so that the hub learns whether the model starts in thinking.
func (e *Editor) TestModel(ctx context.Context, who auth.Caller, name string) (Trial, error) {
	files, settings, err := e.findModel(who, name)
	if err != nil {
		return Trial{}, err
	}
	settings.Attempts, settings.Next = 1, nil
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	began, answered := time.Now(), errors.New("it answered")
	took := sync.OnceValue(func() time.Duration { return time.Since(began) })
	said, thought := func(string) { took() }, func(string) { took(); stop(answered) }
	if name == files.Memory.Embeddings {
		_, err = e.Models.Embed(ctx, settings, []string{"OK"})
	} else {
		_, err = e.Models.Complete(ctx, settings, model.Request{Messages: []model.Message{{Role: model.User, Text: "Say OK."}}, Say: said, Think: thought})
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil && !errors.Is(err, answered) && !errors.Is(err, model.ErrUnmarked) {
		return Trial{}, refusal.Unreachable.Errorf("%v", err)
	}
	return Trial{took().Milliseconds()}, nil
}
