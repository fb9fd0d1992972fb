package search

import "iter"

// contents is an inverted index. New postings gather in a buffer, which spills to
// a segment file when it is full. Nothing is changed in place: each version of an
// item gets the next number, and the postings of dead numbers are skipped until a
// merge drops them. So a term's postings are in order across segments and buffer.
type contents struct {
	manifest
	dir     string
	buffer  buffer
	numbers map[string]uint32 // the reverse of IDs
	stale   map[string]bool   // the members of Stale
	words   int               // the sum of Lengths
	common  common
	scratch []standing // Like's, by number

	onDisk  bool // a manifest is
	unsaved bool // and it is behind,
	spilled bool // even on which segments there are
}

func newContents(dir string) *contents {
	return &contents{dir: dir, manifest: manifest{IDs: map[uint32]string{}}, numbers: map[string]uint32{}}
}

func (c *contents) markStale(id string) {
	if c.stale == nil {
		c.stale = map[string]bool{}
	}
	if !c.stale[id] {
		c.stale[id], c.Stale = true, append(c.Stale, id)
	}
}

// takeStale removes the first stale item from the queue and from the index.
func (c *contents) takeStale() {
	id := c.Stale[0]
	delete(c.stale, id)
	if c.Stale, c.unsaved = c.Stale[1:], true; len(c.Stale) == 0 {
		c.Stale, c.stale = nil, nil // After a rebuild they are large.
	}
	if number, ok := c.numbers[id]; ok {
		c.words -= int(c.Lengths[number])
		c.Lengths[number] = 0
		delete(c.numbers, id)
		delete(c.IDs, number)
	}
}

func (c *contents) alive(number uint32) bool { return c.Lengths[number] > 0 }

// tagTerm cannot clash with a word, which never has a NUL.
func tagTerm(tag string) string { return "\x00" + tag }

// add indexes an item. A large one spills on the way, and so lies in several segments.
func (c *contents) add(id string, item Item) error {
	number := uint32(len(c.Lengths))
	c.IDs[number], c.numbers[id] = id, number
	c.Lengths = append(c.Lengths, 1) // alive, should a merge come before its end
	for _, tag := range item.Tags {
		c.buffer.add([]byte(tagTerm(tag)), 0)
	}
	var position uint32
	for term := range item.terms() {
		if c.buffer.size >= bufferSize+bufferSize/4 { // An ordinary item gets to finish.
			c.endItem(number)
			if err := c.spill(); err != nil {
				return err
			}
		}
		c.buffer.add(term, position)
		position++
	}
	c.endItem(number)
	c.Lengths[number] = max(position, 1)
	c.words += int(c.Lengths[number])
	return nil
}

// terms yields each for only as long as the next is not asked for.
func (item Item) terms() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		s := scanner{text: item.Text}
		for s.next() {
			if !yield(s.term) {
				return
			}
		}
		for _, term := range item.Terms {
			if s.term = append(s.term[:0], term...); !yield(s.term) {
				return
			}
		}
	}
}

// postings visits the live postings of the terms that w matches: for one term, in order.
func (c *contents) postings(w word, visit func(posting)) error {
	each := func(list []byte) {
		for len(list) > 0 {
			var p posting
			if p, list = nextPosting(list); c.alive(p.number) {
				visit(p)
			}
		}
	}
	for _, s := range c.Segments {
		if err := s.find(w, each); err != nil {
			return err
		}
	}
	c.buffer.find(w, each)
	return nil
}
