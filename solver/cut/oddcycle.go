package cut

// Zero-half cuts from odd cycles. A row of the parity system with two odd vertices is an edge as long as its slack. One
// with a single vertex leads to a ground vertex, and a longer one is shortened with bounds. A cycle with an odd number of
// odd edges and length below 1 is a violated cut.
//
// A shortest-path tree grows from each vertex. An edge between two of its vertices closes an odd cycle if their parities
// say so, and the tree need only reach half the length of the best cycle so far.

import "math"

// edgeToll is added to each edge's length, so that among equally violated cycles the short ones win.
const edgeToll = 0.004

type cycleEdge struct {
	from, to, row int32
	odd           bool
	length        float64
}

type treeVertex struct {
	// root is one more than the root of the last tree that reached the vertex.
	root         int32
	edge         int32
	odd, settled bool
	distance     float64
}

type cycleScratch struct {
	unsorted, edges []cycleEdge
	start           []int32
	tree            []treeVertex
	queue           rankedHeap
	// uses counts the cycles through each vertex.
	uses []int32
	rows []int32
}

func (r *round) separateOddCycles() {
	s, c := r.buildParitySystem(), &r.cycles
	if !r.buildCycleGraph() {
		return
	}
	c.tree, c.uses = zeroed(c.tree, s.numVertices+1), zeroed(c.uses, s.numVertices+1)
	first := int(r.uniform() * float64(s.numVertices))
	for k := range s.numVertices {
		root := int32((first + k) % s.numVertices)
		if r.budget.Spent() {
			return
		}
		if c.uses[root] > 0 {
			continue
		}
		if closing := r.shortestOddCycle(root); closing >= 0 {
			r.emitZeroHalf(c.trace(closing))
		}
	}
}

// buildCycleGraph reports whether any row gave an edge.
func (r *round) buildCycleGraph() bool {
	s, c := &r.parity, &r.cycles
	ground := int32(s.numVertices)
	c.unsorted = c.unsorted[:0]
	last := -1
	for k := range s.rows {
		row := &s.rows[k]
		// The two vertices farthest from their bounds stay; the bounds of the others add to the slack.
		ends, slacks, length := [2]int32{ground, ground}, [2]float64{}, row.slack+edgeToll
		for _, v := range s.oddVertices(row) {
			slack := s.rows[v].slack
			for e := range ends {
				if slack > slacks[e] {
					v, ends[e], slack, slacks[e] = ends[e], v, slacks[e], slack
				}
			}
			length += slack
		}
		if length < maxParitySlack && ends[0] != ground {
			c.unsorted = append(c.unsorted,
				cycleEdge{ends[0], ends[1], int32(k), row.odd, length}, cycleEdge{ends[1], ends[0], int32(k), row.odd, length})
			last = k
		}
	}
	c.edges, c.start = groupBy(c.edges, c.start, c.unsorted, s.numVertices+1, func(e *cycleEdge) int32 { return e.from })
	r.budget.Add(5*len(s.vertices) + 15*len(c.edges))
	return last >= s.numVertices
}

// shortestOddCycle returns the edge that closes the shortest odd walk through the root, or -1.
func (r *round) shortestOddCycle(root int32) int32 {
	c := &r.cycles
	closing, shortest := int32(-1), maxParitySlack
	c.tree[root] = treeVertex{root: root + 1, edge: -1}
	c.queue = append(c.queue[:0], ranked{0, root})
	for len(c.queue) > 0 && 2*c.queue[0].key < shortest {
		v := c.queue.pop().item
		here := &c.tree[v]
		if here.settled {
			continue
		}
		here.settled = true
		r.budget.Add(50 + 6*int(c.start[v+1]-c.start[v]))
		for k := c.start[v]; k < c.start[v+1]; k++ {
			e := &c.edges[k]
			there, distance, odd := &c.tree[e.to], here.distance+e.length, here.odd != e.odd
			if there.root != root+1 {
				*there = treeVertex{root: root + 1, distance: math.Inf(1)}
			}
			if there.settled {
				if odd != there.odd && distance+there.distance < shortest {
					closing, shortest = k, distance+there.distance
				}
			} else if distance < there.distance && 2*distance < shortest {
				there.distance, there.odd, there.edge = distance, odd, k
				c.queue.push(ranked{distance, e.to})
				r.budget.Add(15)
			}
		}
	}
	return closing
}

// trace lists the rows of the cycle that an edge closes, without the stem that its two paths share.
func (c *cycleScratch) trace(closing int32) []int32 {
	c.rows = append(c.rows[:0], c.edges[closing].row)
	a, b := c.edges[closing].from, c.edges[closing].to
	for a != b {
		if c.tree[a].distance < c.tree[b].distance {
			a, b = b, a
		}
		c.uses[a]++
		up := &c.edges[c.tree[a].edge]
		c.rows, a = append(c.rows, up.row), up.from
	}
	c.uses[a]++
	return c.rows
}

// rankedHeap is a binary heap with the least key first. container/heap would allocate for each push.
type rankedHeap []ranked

func (h *rankedHeap) push(entry ranked) {
	*h = append(*h, entry)
	heap, at := *h, len(*h)-1
	for ; at > 0 && entry.key < heap[(at-1)/2].key; at = (at - 1) / 2 {
		heap[at] = heap[(at-1)/2]
	}
	heap[at] = entry
}

func (h *rankedHeap) pop() ranked {
	heap, size := *h, len(*h)-1
	top, last, at := heap[0], heap[size], 0
	for child := 1; child < size; child = 2*at + 1 {
		if child+1 < size && heap[child+1].key < heap[child].key {
			child++
		}
		if last.key <= heap[child].key {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at], *h = last, heap[:size]
	return top
}
