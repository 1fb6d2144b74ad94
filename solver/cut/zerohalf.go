package cut

// Zero-half cuts by elimination modulo 2. The rows of the parity system join a basis in the order of rising slack. A row
// that depends on the basis closes a combination with even coefficients, which is a cut if its side is odd. On a graph
// this is Kruskal's algorithm, and the combinations are the fundamental cycles.

const (
	// maxParityVertices bounds the dense matrix of the elimination.
	maxParityVertices = 2048
	// maxZeroHalfRows bounds the rows of one combination.
	maxZeroHalfRows = 100
)

// parityBasis is in reduced echelon form. A vector has one bit for each vertex, then one for its side, and from the word
// history on one for each of the independent rows that sum to it.
type parityBasis struct {
	history, words int
	vectors        bitset
	// pivotOf is one more than the vector that eliminates a vertex.
	pivotOf []int32
	// rowOf is the row of the system behind each bit of history.
	rowOf []int32
	// closed holds the combinations found: their rows are rows[start[k]:start[k+1]].
	closed      []ranked
	rows, start []int32
}

func (b *parityBasis) vector(k int) bitset { return b.vectors[k*b.words : (k+1)*b.words] }

func (s bitset) addModulo2(t bitset) {
	for w, word := range t {
		s[w] ^= word
	}
}

func (r *round) separateZeroHalf() {
	s, b := r.buildParitySystem(), &r.basis
	if s.numVertices > maxParityVertices || len(s.rows) == s.numVertices {
		return
	}
	r.ranking = r.ranking[:0]
	for k := range s.rows {
		if row := &s.rows[k]; row.slack < maxParitySlack {
			// Among equal slacks short rows go first, in an order that changes from round to round.
			r.ranking = append(r.ranking, ranked{row.slack + 1e-5*float64(row.to-row.from+1)*(1+r.uniform()), int32(k)})
		}
	}
	sortRanked(r.ranking, r.budget.Meter)
	b.history = wordsFor(s.numVertices + 1)
	b.words = 2 * b.history
	b.vectors = atLeast(b.vectors, (s.numVertices+1)*b.words)
	b.pivotOf, b.rowOf = zeroed(b.pivotOf, s.numVertices), b.rowOf[:0]
	b.closed, b.rows, b.start = b.closed[:0], b.rows[:0], append(b.start[:0], 0)
	elimination := r.budget.Allow(r.budget.Left() * 3 / 4)
	for _, entry := range r.ranking {
		if elimination.Spent() {
			break
		}
		r.eliminate(entry.item)
	}
	sortRanked(b.closed, r.budget.Meter)
	r.lastSuccess = r.budget.Used
	for _, entry := range b.closed[:min(len(b.closed), 20+s.numVertices/2)] {
		if r.givesUp() {
			return
		}
		r.emitZeroHalf(b.rows[b.start[entry.item]:b.start[entry.item+1]])
	}
}

// eliminate reduces a row by the basis. What is left joins the basis, or is a combination.
func (r *round) eliminate(k int32) {
	s, b := &r.parity, &r.basis
	row, rank := &s.rows[k], len(b.rowOf)
	vector := b.vector(rank)
	clear(vector)
	if row.odd {
		vector.set(s.numVertices)
	}
	for _, v := range s.oddVertices(row) {
		if vector.toggle(int(v)); b.pivotOf[v] > 0 {
			vector.addModulo2(b.vector(int(b.pivotOf[v] - 1)))
		}
	}
	r.budget.Add(20 + (b.words+4)*int(row.to-row.from+1))
	for pivot := range vector[:b.history].each {
		if pivot == s.numVertices {
			r.closeCombination(k, vector[b.history:])
			return
		}
		vector[b.history:].set(rank)
		for other := range rank {
			if b.vector(other).has(pivot) {
				b.vector(other).addModulo2(vector)
				r.budget.Add(b.words + 4)
			}
		}
		r.budget.Add(2 * rank)
		b.pivotOf[pivot], b.rowOf = int32(rank+1), append(b.rowOf, k)
		return
	}
}

// closeCombination records row k with the rows of the history, ranked by an estimate of the cut's efficacy.
func (r *round) closeCombination(k int32, history bitset) {
	s, b := &r.parity, &r.basis
	from := len(b.rows)
	slack := s.rows[k].slack
	b.rows = append(b.rows, k)
	for bit := range history.each {
		b.rows = append(b.rows, b.rowOf[bit])
		r.budget.Add(5)
		if slack += s.rows[b.rowOf[bit]].slack; slack >= maxParitySlack || len(b.rows)-from > maxZeroHalfRows {
			b.rows = b.rows[:from]
			return
		}
	}
	b.closed = append(b.closed, ranked{-(1 - slack) * (1 - slack) / float64(len(b.rows)-from), int32(len(b.closed))})
	b.start = append(b.start, int32(len(b.rows)))
}
