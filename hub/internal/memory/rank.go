package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/memory/meaning"
	"github.com/hubbub/hubbub/hub/internal/search"
)

const (
	// maxTerms bounds those that are looked for. Of a longer message they are its first and last, where a question usually stands.
	maxTerms = 96
	// wordsWeight is the share of BM25 in a fused score.
	wordsWeight = 0.3
)

// lead is a memory that may bear on a text.
type lead struct {
	id    string
	score float64
	// worded says that it has some of the text's words, and inAnswer that its answer has.
	worded, inAnswer bool
}

func termsToSeek(text string) []string {
	const most = 8 << 10
	if len(text) > 2*most {
		text = text[:most] + "\n" + text[len(text)-most:]
	}
	terms := search.Terms(text)
	if len(terms) > maxTerms {
		terms = slices.Delete(terms, maxTerms/2, len(terms)-maxTerms/2)
	}
	return terms
}

// rank gives leads, best first: by BM25, fused with how alike they are in meaning where there is a probe.
func (ms *Memories) rank(ctx context.Context, sought search.Likeness, probe *meaning.Probe) (leads []lead, more bool, err error) {
	hits, err := ms.words.Like(ctx, sought)
	if err != nil {
		return nil, false, err
	}
	places := map[string]int{}
	leadTo := func(id string) *lead {
		if _, known := places[id]; !known {
			places[id], leads = len(leads), append(leads, lead{id: id})
		}
		return &leads[places[id]]
	}
	for _, hit := range hits {
		id, inAnswer := strings.CutSuffix(hit.ID, answerPart)
		l := leadTo(id)
		l.score, l.worded, l.inAnswer = max(l.score, hit.Score), true, l.inAnswer || inAnswer
	}
	if more = len(hits) == sought.Limit; probe == nil {
		return leads, more, nil
	}
	ids := make([]string, len(leads))
	for i, l := range leads {
		ids[i] = l.id
	}
	alike, err := probe.Nearest(sought.Among, sought.Limit, ids)
	for _, hit := range alike { // One with no vector yet keeps its score for words.
		l := leadTo(hit.ID)
		l.score = wordsWeight*l.score + (1-wordsWeight)*hit.Score
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.score, a.score) })
	return leads, more || len(leads) >= sought.Limit, err
}
