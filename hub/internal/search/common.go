package search

import "slices"

// The postings of a term are kept in memory from this many on, and at most so many in all.
const leastCommon, mostCommon = 64, 2 << 20

// mention is a posting with no positions: an item's number, and below that its count, which BM25 hardly feels past 15.
type mention uint32

func (m mention) number() uint32 { return uint32(m >> 4) }
func (m mention) count() uint32  { return uint32(m & 15) }

func mentioned(list []mention, number, count uint32) []mention {
	if last := len(list) - 1; last >= 0 && list[last].number() == number { // The item lies in several segments.
		list, count = list[:last], count+list[last].count()
	}
	return append(list, mention(number<<4|min(count, 15)))
}

// common has the mentions of the commonest terms that Like has looked for, dead ones among them.
// Reading and decoding those took nine tenths of its time.
type common struct {
	lists map[string][]mention
	size  int
}

func (c *contents) mentions(term string) (list []mention, err error) {
	if list = c.common.lists[term]; list != nil {
		return list, nil
	}
	err = c.postings(word{term: term}, func(p posting) { list = mentioned(roomy(list), p.number, p.count) })
	if err == nil && len(list) >= leastCommon {
		c.common.keep(term, slices.Clone(list))
	}
	return list, err
}

func (c *common) keep(term string, list []mention) {
	if c.lists == nil {
		c.lists = map[string][]mention{}
	}
	for other, dropped := range c.lists {
		if c.size+len(list) <= mostCommon {
			break
		}
		c.size -= len(dropped)
		delete(c.lists, other)
	}
	c.lists[term], c.size = list, c.size+len(list)
}

// endItem is the buffer's, and keeps the common terms whole.
func (c *contents) endItem(number uint32) {
	for _, t := range c.buffer.open {
		if list := c.common.lists[t.text]; list != nil {
			c.common.lists[t.text] = mentioned(list, number, t.count)
			c.common.size += len(c.common.lists[t.text]) - len(list)
		}
	}
	c.buffer.endItem(number)
}
