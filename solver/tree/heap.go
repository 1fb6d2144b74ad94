package tree

import "slices"

// heap is a binary min-heap of the queue's slots, any of which can be removed.
type heap struct {
	items []item
	// place is each slot's index in items.
	place []int32
}

type item struct {
	key float64
	// Among equal keys the newest node comes first, which tends to be near the last one solved.
	slot int32
}

func (a item) before(b item) bool { return a.key < b.key || (a.key == b.key && a.slot > b.slot) }

func (h *heap) push(it item) {
	if int(it.slot) == len(h.place) {
		h.place = append(h.place, 0)
	}
	h.items = append(h.items, it)
	h.settle(len(h.items)-1, it)
}

func (h *heap) remove(slot int32) {
	at, last := int(h.place[slot]), h.items[len(h.items)-1]
	if h.items = h.items[:len(h.items)-1]; at < len(h.items) {
		h.settle(at, last)
	}
}

// settle fills the gap at an index with an item, moving it up or down.
func (h *heap) settle(at int, it item) {
	for at > 0 && it.before(h.items[(at-1)/2]) {
		h.put(at, h.items[(at-1)/2])
		at = (at - 1) / 2
	}
	for child := 2*at + 1; child < len(h.items); child = 2*at + 1 {
		if child+1 < len(h.items) && h.items[child+1].before(h.items[child]) {
			child++
		}
		if !h.items[child].before(it) {
			break
		}
		h.put(at, h.items[child])
		at = child
	}
	h.put(at, it)
}

func (h *heap) put(at int, it item) { h.items[at], h.place[it.slot] = it, int32(at) }

// renumber moves an item to another slot. All moves together must keep the slots' order.
func (h *heap) renumber(from, to int32) {
	h.place[to] = h.place[from]
	h.items[h.place[to]].slot = to
}

func (h *heap) clone() heap { return heap{slices.Clone(h.items), slices.Clone(h.place)} }
