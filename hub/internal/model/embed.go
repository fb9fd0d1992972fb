package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// ErrInput marks a failure of Embed for which the server may blame one of the texts, as for its length.
var ErrInput = errors.New("the embedding was refused")

// Embed gives a vector for each text, in one attempt. It never asks a fallback, whose vectors would mean something else.
func (c *Client) Embed(ctx context.Context, model config.Model, texts []string) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(model.FirstTokenTimeout))
	defer cancel()
	secrets := c.secretsOf(model)
	vectors, status, err := c.embed(ctx, model, secrets, texts)
	if err == nil {
		return vectors, nil
	}
	err = fmt.Errorf("model %q: %.700s", model.Name, secrets.hide(err.Error(), model))
	// llama.cpp answers 500 to a text that is too long.
	if slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError}, status) {
		err = fmt.Errorf("%w: %w", ErrInput, err)
	}
	return nil, err
}

func (c *Client) embed(ctx context.Context, model config.Model, secrets secrets, texts []string) (vectors [][]float32, status int, err error) {
	body := bodyOf(model, object{"encoding_format": "float"})
	body["input"] = texts
	path := func(base string) string { return strings.TrimSuffix(base, "/embeddings") + "/embeddings" }
	post, err := postTo(ctx, model, secrets, path, "application/json", body)
	if err = errors.Join(err, secrets.check()); err != nil {
		return nil, 0, err
	}
	response, err := c.http.Do(post)
	if err != nil { // Unwrapped, as the URL may hold a key.
		return nil, 0, unreachable(post.URL.Host, errors.Unwrap(err), 0)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, response.StatusCode, rejection(response)
	}
	vectors, err = readVectors(io.LimitReader(response.Body, int64(len(texts))<<20), len(texts))
	return vectors, response.StatusCode, err
}

func readVectors(from io.Reader, count int) ([][]float32, error) {
	type item struct {
		Index     int
		Embedding []float32
	}
	var answer struct{ Data []item }
	if err := json.NewDecoder(from).Decode(&answer); err != nil || len(answer.Data) != count {
		return nil, fmt.Errorf("the server's answer is not a list of %d embeddings; check `url` and `model`", count)
	}
	slices.SortStableFunc(answer.Data, func(a, b item) int { return a.Index - b.Index })
	vectors := make([][]float32, count)
	for i, one := range answer.Data {
		if vectors[i] = one.Embedding; len(vectors[i]) == 0 || len(vectors[i]) != len(vectors[0]) {
			return nil, errors.New("the server's embeddings are empty, or differ in length")
		}
	}
	return vectors, nil
}
