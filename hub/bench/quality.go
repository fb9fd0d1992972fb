package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/goccy/go-yaml"

	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

//go:embed testdata/recall.yaml
var recallSet []byte

// top is among how many the right message must be.
const top = 5

type fact struct {
	Lang, Kind, Split      string
	Told, Corrected, Asked string
	Follows                bool
}

// story is what two people tell their agents, each of which is named after its person's language.
type story struct {
	threads map[string][][]string
	facts   []fact // those that are asked about
}

// tellStory shuffles the set. Each fact is a thread, and so is each correction that does not follow at once.
func tellStory(split string, most int) (s story, err error) {
	var set struct {
		Facts   []fact
		Chatter []string
	}
	err = yaml.Unmarshal(recallSet, &set)
	random := rand.New(rand.NewPCG(1, 1))
	s.threads = map[string][][]string{}
	insert := func(lang string, after int, thread ...string) (at int) {
		at = after + random.IntN(len(s.threads[lang])-after+1)
		s.threads[lang] = slices.Insert(s.threads[lang], at, thread)
		return at
	}
	for _, line := range set.Chatter[:min(most, len(set.Chatter))] {
		insert(map[bool]string{true: "zh", false: "en"}[strings.ContainsFunc(line, isHan)], 0, line)
	}
	for _, f := range set.Facts[:min(most, len(set.Facts))] {
		if f.Follows {
			insert(f.Lang, 0, f.Told, f.Corrected)
		} else if at := insert(f.Lang, 0, f.Told); f.Corrected != "" {
			insert(f.Lang, at+1, f.Corrected)
		}
		if f.Split == split {
			s.facts = append(s.facts, f)
		}
	}
	return s, err
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

func share(of string) metric { return metric{unit: "%", name: of} }

// grade gives how often the right message is among those that are found: of all questions, and by kind and language.
func (s story) grade(find func(fact) ([]string, error)) (sample, error) {
	right, asked := map[metric]float64{}, map[metric]float64{}
	for _, f := range s.facts {
		found, err := find(f)
		if err != nil {
			return sample{}, err
		}
		for _, group := range []metric{share("all"), share(f.Kind), share(f.Lang)} {
			if asked[group]++; slices.Contains(found, cmp.Or(f.Corrected, f.Told)) {
				right[group]++
			}
		}
	}
	for group := range asked {
		right[group] *= 100 / asked[group]
	}
	return sample{values: right}, nil
}

func qualityWork(size func(full, tiny int) int, o options) []comparison {
	with := func(do func(context.Context, site, story) (sample, error)) trial {
		return func(ctx context.Context, at site) (sample, error) {
			s, err := tellStory(o.split, size(math.MaxInt, 12))
			if err != nil {
				return sample{}, err
			}
			return do(ctx, at, s)
		}
	}
	besideBM25 := func(by string, e embedder) comparison {
		c := comparison{beside: "plain BM25", ours: with(e.inHub), peer: with(plainBM25)}
		for _, group := range []string{"all", "direct", "paraphrase", "correction", "en", "zh"} {
			c.goals = append(c.goals, goal{fmt.Sprintf("right in the top five, by %s: %s", by, group), share(group), 1})
		}
		return c
	}
	all := []comparison{besideBM25("words", embedder{}), {ours: with(lastTwenty), goals: []goal{{work: "right in the top five: beside that, in the last 20 messages", metric: share("all")}}}}
	if o.embedder.url != "" {
		all = append(all, besideBM25("fusion", o.embedder))
	}
	return all
}

// inHub tells the story in chats. The model only acknowledges, and never reflects.
func (e embedder) inHub(ctx context.Context, at site, s story) (_ sample, err error) {
	model := modeltest.Start(func(c *modeltest.Call) { c.Say("OK.") })
	defer model.Close()
	m, err := openMind(ctx, at, model.URL, e, "en", "zh")
	if err != nil {
		return sample{}, err
	}
	defer func() { err = errors.Join(err, m.stop()) }()
	for agent, threads := range s.threads {
		for i, thread := range threads {
			for _, text := range thread {
				for event, err := range m.api().Chat(ctx, chat.Message{Agent: agent, Thread: fmt.Sprint(agent, i), Text: text}) {
					if err != nil || event.Type == chat.EventError {
						return sample{}, cmp.Or(err, errors.New(event.Message))
					}
				}
			}
		}
	}
	if err := m.embedded("en"); err != nil {
		return sample{}, err
	}
	return s.grade(func(f fact) (texts []string, err error) {
		var found []memory.Found
		found, err = m.search(f.Lang, f.Asked, top)
		for _, one := range found {
			texts = append(texts, one.Text)
		}
		return texts, err
	})
}

// lastTwenty takes the person's last ten messages, each of which has an answer, as if all had been one thread.
func lastTwenty(_ context.Context, _ site, s story) (sample, error) {
	return s.grade(func(f fact) ([]string, error) {
		all := slices.Concat(s.threads[f.Lang]...)
		return all[max(len(all)-10, 0):], nil
	})
}

// plainBM25 has the usual settings. Its terms are words in lower case, and Chinese characters alone and in pairs.
func plainBM25(_ context.Context, _ site, s story) (sample, error) {
	return s.grade(func(f fact) ([]string, error) {
		texts := slices.Concat(s.threads[f.Lang]...)
		terms, having, length := map[string][]string{}, map[string]float64{}, 0.0
		for _, text := range texts {
			terms[text] = plainTerms(text)
			length += float64(len(terms[text])) / float64(len(texts))
			for _, term := range distinct(terms[text]) {
				having[term]++
			}
		}
		scores := map[string]float64{}
		for _, term := range distinct(plainTerms(f.Asked)) {
			rarity := math.Log(1 + (float64(len(texts))-having[term]+0.5)/(having[term]+0.5))
			for text, has := range terms {
				n := float64(len(has) - len(slices.DeleteFunc(slices.Clone(has), func(other string) bool { return other == term })))
				scores[text] += rarity * n * 2.2 / (n + 1.2*(0.25+0.75*float64(len(has))/length))
			}
		}
		texts = slices.DeleteFunc(texts, func(text string) bool { return scores[text] == 0 })
		slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
		return texts[:min(top, len(texts))], nil
	})
}

func distinct(terms []string) []string { return slices.Compact(slices.Sorted(slices.Values(terms))) }

func plainTerms(text string) []string {
	terms := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return isHan(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isHan(r) }) {
		characters := []rune(run)
		for i := range characters {
			if terms = append(terms, string(characters[i])); i > 0 {
				terms = append(terms, string(characters[i-1:i+1]))
			}
		}
	}
	return terms
}
