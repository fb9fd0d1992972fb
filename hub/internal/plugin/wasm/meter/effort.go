package meter

// wazero's effort for a function grows with the edges of its control flow, times
// those edges again and the values that cross them. A few kilobytes can thus take
// it minutes, and it cannot be stopped inside a function. Large functions of Go's
// standard library come to about a third of maxEffort.
const (
	maxEffort = 1 << 27 // for one function
	// moduleEffort does not grow with the module, which can be padded. Go's code takes
	// about 42 for each byte, so this is over twice what 64 MiB of it needs.
	moduleEffort = 48 * maxEffort

	// What these cost, in edges.
	loopEdges  = 16
	bulkEdges  = 4
	valueEdges = 16
)

// effort is the shape of a function so far.
type effort struct {
	edges        int
	height, peak int // of the operand stack
}

// push stops at the block's base, because dead code may take operands that are not there.
func (b *body) push(operands int) {
	b.height = max(b.height+operands, b.open[len(b.open)-1].base)
	b.peak = max(b.peak, b.height)
}

func (b *body) spendEffort(function int) {
	edges, values := int64(b.edges), int64(b.locals+b.sections[globalSection].count+b.peak)
	spent := (edges + 1) * (edges + valueEdges*values)
	if b.effortLeft -= spent; spent > maxEffort {
		refuse("its function %d has too many variables and branches to compile", function)
	} else if b.effortLeft < 0 {
		refuse("its functions together have too many variables and branches to compile; build a smaller one")
	}
}

var prefixedGrowth = map[uint32]int{
	opMemoryInit: -3, opMemoryCopy: -3, opMemoryFill: -3, opTableInit: -3, opTableCopy: -3, opTableFill: -3, opTableGrow: -1, opTableSize: 1,
}

// growth is what an instruction adds to the operand stack, apart from what its
// signature or its second byte decides.
func growth(op byte) int {
	within := func(first, last byte) bool { return op >= first && op <= last }
	switch op {
	case opLocalGet, opGlobalGet, opMemorySize, opI32Const, opI64Const, opF32Const, opF64Const, opRefNull, opRefFunc:
		return 1
	case opIf, opBrIf, opBrTable, opCallIndirect, opDrop, opLocalSet, opGlobalSet:
		return -1
	case opSelect, opTypedSelect, opTableSet:
		return -2
	}
	switch {
	case within(opFirstStore, opLastAccess):
		return -2
	case within(0x46, 0x4f), within(0x51, 0x66): // comparisons
		return -1
	case within(0x6a, 0x78), within(0x7c, 0x8a), within(0x92, 0x98), within(0xa0, 0xa6): // arithmetic on two operands
		return -1
	}
	return 0
}
