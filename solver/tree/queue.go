package tree

import (
	"iter"
	"math"
	"slices"
)

// Slot is an open node's place in a Queue. It is given to another node once that one is taken.
type Slot int32

// Queue is the set of open nodes. The zero value is empty.
type Queue struct {
	// nodes is by slot, with nil in the vacant ones. The nodes are immutable.
	nodes               []*Node
	vacant              []Slot
	byBound, byEstimate heap
	memory              int64
}

// Len is the number of open nodes.
func (q *Queue) Len() int { return len(q.byBound.items) }

// Memory is about the number of bytes that the open nodes and their ancestors hold.
func (q *Queue) Memory() int64 { return q.memory }

// Push opens a node, which must not change afterwards.
func (q *Queue) Push(n *Node) Slot {
	slot := Slot(len(q.nodes))
	if last := len(q.vacant) - 1; last >= 0 {
		slot, q.vacant = q.vacant[last], q.vacant[:last]
		q.nodes[slot] = n
	} else {
		q.nodes = append(q.nodes, n)
	}
	q.byBound.push(item{n.Bound, n.ID, int32(slot)})
	q.byEstimate.push(item{n.Estimate, n.ID, int32(slot)})
	q.memory += int64(n.Memory)
	return slot
}

// At is the node in a slot, or nil.
func (q *Queue) At(slot Slot) *Node { return q.nodes[slot] }

// Take removes the node in a slot and returns it.
func (q *Queue) Take(slot Slot) *Node {
	n := q.nodes[slot]
	q.nodes[slot], q.vacant = nil, append(q.vacant, slot)
	q.byBound.remove(int32(slot))
	q.byEstimate.remove(int32(slot))
	q.memory -= int64(n.Memory)
	return n
}

// BestBound is the slot of the node with the least bound. The queue must not be empty.
func (q *Queue) BestBound() Slot { return Slot(q.byBound.items[0].slot) }

// BestEstimate is the slot of the node with the least estimate. The queue must not be empty.
func (q *Queue) BestEstimate() Slot { return Slot(q.byEstimate.items[0].slot) }

// Bound is the least bound of an open node, or +Inf.
func (q *Queue) Bound() float64 {
	if q.Len() == 0 {
		return math.Inf(1)
	}
	return q.byBound.items[0].key
}

// All yields the open nodes by slot. The one just yielded may be taken.
func (q *Queue) All() iter.Seq2[Slot, *Node] {
	return func(yield func(Slot, *Node) bool) {
		for slot, n := range q.nodes {
			if n != nil && !yield(Slot(slot), n) {
				return
			}
		}
	}
}

// Clone returns an independent queue of the same nodes.
func (q *Queue) Clone() Queue {
	return Queue{slices.Clone(q.nodes), slices.Clone(q.vacant), q.byBound.clone(), q.byEstimate.clone(), q.memory}
}
