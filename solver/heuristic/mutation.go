package heuristic

// mutation fixes a random part of the incumbent (Rothberg, "An evolutionary algorithm for polishing mixed integer
// programming solutions", 2007). Columns can only move together with others in their rows, so the free ones are those
// that a breadth-first walk from a random column meets first.
func (r *run) mutation() {
	best, order := r.Pool.Best(), r.walk()
	r.searchNeighbourhood(&r.sizes.mutation, func(j int32) (value, score float64) { return best[j], float64(order[j]) })
}

// walk numbers the columns from 1, in the order of a breadth-first search through the rows with random restarts. It does
// not go through rows so long that they link everything.
func (r *run) walk() []int64 {
	n := r.model.NumCols()
	r.stamps = zeroed(r.stamps, n)
	rowSeen := make([]bool, r.model.NumRows())
	queue := r.columns[:0]
	visit := func(j int32) {
		if r.stamps[j] == 0 {
			queue = append(queue, j)
			r.stamps[j] = int64(len(queue))
		}
	}
	head := 0
	for _, start := range r.random.Perm(n) {
		for visit(int32(start)); head < len(queue); head++ {
			rows, _ := r.byCol.Line(int(queue[head]))
			offset := r.random.IntN(len(rows) + 1)
			for k := range rows {
				i := rows[(k+offset)%len(rows)]
				if index, _ := r.model.Rows.Line(int(i)); !rowSeen[i] && len(index) <= n/4 {
					rowSeen[i] = true
					for _, j := range index {
						visit(j)
					}
				}
			}
		}
	}
	r.columns = queue
	r.Meter.Add(30*n + 8*len(r.byCol.Index))
	return r.stamps
}
