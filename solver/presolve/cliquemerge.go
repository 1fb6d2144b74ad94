package presolve

// A set packing row says that at most one of its literals is true. A literal that conflicts with all of them can join
// it, which tightens the relaxation, and every set packing row that the longer row contains is then redundant. If the
// row is an equation, such a literal is false.

import (
	"slices"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
)

type cliqueMerger struct {
	*problem
	table *clique.Table
	// degree is the total size of the cliques that hold each literal.
	degree []int32
	// marks has the current stamp on the literals that were last visited.
	marks []int32
	stamp int32
	// packingSign is the sign under which a row is a set packing row, or zero.
	packingSign []float64
	// shared counts, for each row, the literals that it has in common with the current clique. It is zero between uses.
	shared              []int32
	members, candidates []clique.Literal
}

func mergeCliques(p *problem) {
	m := cliqueMerger{problem: p, packingSign: p.packingSigns()}
	rows := m.changedPackingRows()
	if len(rows) == 0 {
		return
	}
	m.buildGraph()
	for _, i := range rows {
		if p.spent() {
			return
		}
		if !p.rows.removed[i] {
			m.extend(i)
		}
	}
}

// changedPackingRows lists the set packing and partitioning rows with a changed column, the longest first.
func (m *cliqueMerger) changedPackingRows() []int {
	changed := make([]bool, len(m.cost))
	for j := range m.changedCols() {
		changed[j] = true
	}
	var rows []int
	for i, sign := range m.packingSign {
		if sign == 0 {
			continue
		}
		if cols, _ := m.row(i); slices.ContainsFunc(cols, func(j int32) bool { return changed[j] }) {
			rows = append(rows, i)
		}
	}
	slices.SortStableFunc(rows, func(a, b int) int { return m.rows.size(b) - m.rows.size(a) })
	m.meter.Add(30 * len(rows))
	return rows
}

func (m *cliqueMerger) buildGraph() {
	rows := model.Model{Cost: m.cost, Lower: m.lower, Upper: m.upper, Type: m.kind}
	m.copyRows(&rows)
	m.pruneFindings()
	m.table = clique.New(&rows, m.conflictCliques(), m.meter)
	m.degree, m.marks = make([]int32, 2*len(m.cost)), make([]int32, 2*len(m.cost))
	m.shared = make([]int32, len(m.rowLower))
	for k := range m.table.Len() {
		for _, l := range m.table.Clique(k) {
			m.degree[l] += int32(len(m.table.Clique(k)))
		}
	}
}

func (m *cliqueMerger) extend(i int) {
	sign := m.packingSign[i]
	if m.members = m.packingLiterals(i, sign, m.members[:0]); len(m.members) == 0 {
		return
	}
	m.findCandidates()
	if m.equation(i) {
		for _, l := range m.candidates {
			if m.binary(l.Col()) {
				m.fix(l.Col(), falseValue(l))
			}
		}
		return
	}
	if _, oneSided := m.onlySide(i); !oneSided || len(m.candidates) == 0 {
		return
	}
	for len(m.candidates) > 0 && !m.spent() {
		l := slices.MaxFunc(m.candidates, func(a, b clique.Literal) int { return int(m.degree[a] - m.degree[b]) })
		m.members = append(m.members, l)
		m.setCoefficient(i, l.Col(), sign*truthward(l))
		m.shiftSides(i, -sign*falseValue(l))
		m.keepNeighbours(l)
	}
	m.reductions++
	m.removeContained(i)
}

// findCandidates lists the literals of other columns that conflict with every member. It may miss some if the work is
// spent.
func (m *cliqueMerger) findCandidates() {
	rarest := slices.MinFunc(m.members, func(a, b clique.Literal) int { return int(m.degree[a] - m.degree[b]) })
	m.stamp++
	for _, l := range m.members {
		m.marks[l], m.marks[l.Not()] = m.stamp, m.stamp
	}
	m.candidates = m.candidates[:0]
	for _, k := range m.table.CliquesOf(rarest) {
		for _, l := range m.table.Clique(int(k)) {
			if m.marks[l] != m.stamp && m.binary(l.Col()) {
				m.marks[l], m.candidates = m.stamp, append(m.candidates, l)
			}
		}
	}
	m.meter.Add(4 * (int(m.degree[rarest]) + len(m.members)))
	for _, l := range m.members {
		if m.spent() {
			m.candidates = m.candidates[:0]
		}
		if l != rarest && len(m.candidates) > 0 {
			m.keepNeighbours(l)
		}
	}
}

// keepNeighbours drops the candidates that do not conflict with l, and those of its own column.
func (m *cliqueMerger) keepNeighbours(l clique.Literal) {
	pairwise := 8 * len(m.candidates) * len(m.table.CliquesOf(l))
	if pairwise < int(m.degree[l]) {
		m.meter.Add(pairwise + 10)
		m.candidates = slices.DeleteFunc(m.candidates, func(c clique.Literal) bool {
			return c.Col() == l.Col() || !m.table.Adjacent(c, l)
		})
		return
	}
	m.stamp++
	for _, k := range m.table.CliquesOf(l) {
		for _, neighbour := range m.table.Clique(int(k)) {
			m.marks[neighbour] = m.stamp
		}
	}
	m.meter.Add(int(m.degree[l]) + 4*len(m.table.CliquesOf(l)) + 4*len(m.candidates))
	m.candidates = slices.DeleteFunc(m.candidates, func(c clique.Literal) bool {
		return c.Col() == l.Col() || m.marks[c] != m.stamp
	})
}

// removeContained removes the set packing inequalities, other than row i, whose literals are all members.
func (m *cliqueMerger) removeContained(i int) {
	var touched []int
	for _, l := range m.members {
		rows, values := m.col(l.Col())
		for k, row := range rows {
			if m.packingSign[row]*values[k] == truthward(l) {
				if m.shared[row]++; m.shared[row] == 1 {
					touched = append(touched, int(row))
				}
			}
		}
	}
	for _, row := range touched {
		if _, oneSided := m.onlySide(row); oneSided && row != i && int(m.shared[row]) == m.rows.size(row) &&
			len(m.packingLiterals(row, m.packingSign[row], m.candidates[:0])) > 0 {
			m.removeRow(row)
		}
		m.shared[row] = 0
	}
}
