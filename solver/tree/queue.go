package tree

import (
	"iter"
	"math"
	"slices"
)

// Queue is the set of open nodes, which are immutable. The zero value is empty.
type Queue struct {
	// ids ascends, and nodes goes with it. A node that has left is nil until the gaps are closed; the last never is.
	// The heaps refer to these slots.
	ids                 []int64
	nodes               []*Node
	byBound, byEstimate heap
	memory              int64
}

// Len is the number of open nodes.
func (q *Queue) Len() int { return len(q.byBound.items) }

// Memory is about the number of bytes that the open nodes and their ancestors hold.
func (q *Queue) Memory() int64 { return q.memory }

// Push opens a node, whose id must exceed all earlier ones.
func (q *Queue) Push(n *Node) {
	slot := int32(len(q.nodes))
	q.ids, q.nodes = append(q.ids, n.ID), append(q.nodes, n)
	q.byBound.push(item{n.Bound, slot})
	q.byEstimate.push(item{n.Estimate, slot})
	q.memory += int64(n.Memory)
}

// Find is the open node with an id, or nil.
func (q *Queue) Find(id int64) *Node {
	if slot, found := slices.BinarySearch(q.ids, id); found {
		return q.nodes[slot]
	}
	return nil
}

// Remove takes an open node out.
func (q *Queue) Remove(n *Node) {
	slot, _ := slices.BinarySearch(q.ids, n.ID)
	q.vacate(slot)
	q.tidy()
}

// RemoveIf takes out the nodes for which drop says so, oldest first.
func (q *Queue) RemoveIf(drop func(*Node) bool) {
	for slot, n := range q.nodes {
		if n != nil && drop(n) {
			q.vacate(slot)
		}
	}
	q.tidy()
}

func (q *Queue) vacate(slot int) {
	q.memory -= int64(q.nodes[slot].Memory)
	q.nodes[slot] = nil
	q.byBound.remove(int32(slot))
	q.byEstimate.remove(int32(slot))
}

// tidy drops the gaps at the end, and all gaps once they outnumber the nodes.
func (q *Queue) tidy() {
	kept := len(q.nodes)
	for kept > 0 && q.nodes[kept-1] == nil {
		kept--
	}
	if kept > 2*q.Len()+16 {
		kept = 0
		for slot, n := range q.nodes {
			if n != nil {
				q.ids[kept], q.nodes[kept] = n.ID, n
				q.byBound.renumber(int32(slot), int32(kept))
				q.byEstimate.renumber(int32(slot), int32(kept))
				kept++
			}
		}
		clear(q.nodes[kept:])
	}
	q.ids, q.nodes = q.ids[:kept], q.nodes[:kept]
}

// Newest is the node with the highest id. Like BestBound and BestEstimate it needs a queue that is not empty.
func (q *Queue) Newest() *Node { return q.nodes[len(q.nodes)-1] }

// BestBound is the node with the least bound.
func (q *Queue) BestBound() *Node { return q.nodes[q.byBound.items[0].slot] }

// BestEstimate is the node with the least estimate.
func (q *Queue) BestEstimate() *Node { return q.nodes[q.byEstimate.items[0].slot] }

// Bound is the least bound of an open node, or +Inf.
func (q *Queue) Bound() float64 {
	if q.Len() == 0 {
		return math.Inf(1)
	}
	return q.byBound.items[0].key
}

// All yields the open nodes by ascending id.
func (q *Queue) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, n := range q.nodes {
			if n != nil && !yield(n) {
				return
			}
		}
	}
}

// Clone returns an independent queue of the same nodes.
func (q *Queue) Clone() Queue {
	return Queue{slices.Clone(q.ids), slices.Clone(q.nodes), q.byBound.clone(), q.byEstimate.clone(), q.memory}
}
