package factor

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// markowitz is right-looking Gaussian elimination on the block of tight rows and basic structural columns. Among the
// entries within a threshold of their column's largest it prefers the least (row count − 1)·(column count − 1).
type markowitz struct {
	shared
	// The result: pivots in order, with a column of L (by rows of A) and a row of U (by block columns) for each.
	pivots       []pivot
	lower, upper model.Matrix
	// upperCols is room for the transpose of upper, and work is what the elimination cost.
	upperCols model.Matrix
	work      int

	// The active submatrix. Rows hold the pattern only.
	cols, rows             lines
	colBuckets, rowBuckets buckets
	// largest caches each column's largest magnitude, or is negative.
	largest   []float64
	threshold float64
	// tightRows maps block rows to rows of A, and blockRow maps back.
	tightRows, blockRow []int32

	colCounts, rowCounts []int32
	// multiplier holds the current column of L by block rows; visited says which column last met a row.
	multiplier []float64
	visited    []int32
	stamp      int32
}

// pivot names a row of A and a block column.
type pivot struct {
	row, col int32
	value    float64
}

const (
	// singularTol is the smallest pivot.
	singularTol = 1e-10
	// searchLines is how many lines with an acceptable pivot are compared.
	searchLines = 4
)

func (m *markowitz) eliminate(s shared, structurals []int32, tight []bool, threshold float64) {
	m.shared, m.threshold = s, threshold
	start := m.meter.Used
	m.load(structurals, tight)
	m.pivots = m.pivots[:0]
	m.lower.Reset()
	m.upper.Reset()
	for range min(len(structurals), len(m.tightRows)) {
		row, col := m.search()
		// A stopped factorisation ends as that of a basis with more slacks.
		if row < 0 || m.meter.Stopped() {
			break
		}
		m.pivotOn(row, col)
	}
	m.work = int(m.meter.Used - start)
}

func (m *markowitz) load(structurals []int32, tight []bool) {
	m.tightRows, m.blockRow = m.tightRows[:0], Sized(m.blockRow, len(tight))
	for i, isTight := range tight {
		if m.blockRow[i] = -1; isTight {
			m.blockRow[i] = int32(len(m.tightRows))
			m.tightRows = append(m.tightRows, int32(i))
		}
	}
	numRows, numCols := len(m.tightRows), len(structurals)
	m.colCounts, m.rowCounts = Zeroed(m.colCounts, numCols), Zeroed(m.rowCounts, numRows)
	for c, j := range structurals {
		index, _ := m.matrix.Cols.Line(int(j))
		for _, i := range index {
			if r := m.blockRow[i]; r >= 0 {
				m.colCounts[c]++
				m.rowCounts[r]++
			}
		}
		m.meter.Add(40 + 6*len(index))
	}
	m.cols.reset(m.colCounts, 2)
	m.rows.reset(m.rowCounts, 2)
	m.colBuckets.reset(numCols, max(numRows, numCols))
	m.rowBuckets.reset(numRows, max(numRows, numCols))
	for c, j := range structurals {
		index, value := m.matrix.Cols.Line(int(j))
		for e, i := range index {
			if r := m.blockRow[i]; r >= 0 {
				m.cols.push(int32(c), r, value[e])
				m.rows.push(r, int32(c), 0)
			}
		}
		m.colBuckets.insert(int32(c), m.colCounts[c])
	}
	for r, count := range m.rowCounts {
		m.rowBuckets.insert(int32(r), count)
	}
	m.largest = Filled(m.largest, numCols, -1)
	m.multiplier, m.visited, m.stamp = Zeroed(m.multiplier, numRows), Zeroed(m.visited, numRows), 0
}

// acceptable is the least magnitude of a pivot in a column.
func (m *markowitz) acceptable(col int32) float64 {
	if m.largest[col] < 0 {
		_, value := m.cols.line(col)
		largest := 0.0
		for _, x := range value {
			if math.Abs(x) > largest {
				largest = math.Abs(x)
			}
		}
		m.largest[col] = largest
	}
	return max(m.threshold*m.largest[col], singularTol)
}

// choice is the best pivot seen in a search.
type choice struct {
	row, col int32
	cost     int64
	lines    int
}

// settled reports whether to stop, when no line shorter than count is left to examine.
func (c *choice) settled(count int32) bool {
	if c.row >= 0 {
		c.lines++
	}
	return c.lines >= searchLines || c.cost <= int64(count-1)*int64(count-1)
}

// search returns the next pivot, or -1 if the rest is singular.
func (m *markowitz) search() (row, col int32) {
	best := choice{row: -1, cost: math.MaxInt64}
	for count := int32(1); count <= max(m.colBuckets.n, m.rowBuckets.n); count++ {
		for c := m.colBuckets.first(count); c < m.colBuckets.n; c = m.colBuckets.next[c] {
			if m.searchColumn(c, &best); best.settled(count) {
				return best.row, best.col
			}
		}
		for r := m.rowBuckets.first(count); r < m.rowBuckets.n; r = m.rowBuckets.next[r] {
			if m.searchRow(r, &best); best.settled(count) {
				return best.row, best.col
			}
		}
	}
	return best.row, best.col
}

func (m *markowitz) searchColumn(col int32, best *choice) {
	least := m.acceptable(col)
	index, value := m.cols.line(col)
	for e, row := range index {
		if cost := int64(len(index)-1) * int64(m.rows.count(row)-1); cost < best.cost && math.Abs(value[e]) >= least {
			best.row, best.col, best.cost = row, col, cost
		}
	}
	m.meter.Add(8 + 2*len(index))
}

func (m *markowitz) searchRow(row int32, best *choice) {
	cols, _ := m.rows.line(row)
	for _, col := range cols {
		index, value := m.cols.line(col)
		cost := int64(len(index)-1) * int64(len(cols)-1)
		if cost >= best.cost {
			continue
		}
		e := 0
		for index[e] != row {
			e++
		}
		if math.Abs(value[e]) >= m.acceptable(col) {
			best.row, best.col, best.cost = row, col, cost
		}
		m.meter.Add(len(index))
	}
	m.meter.Add(8 + 2*len(cols))
}

func (m *markowitz) pivotOn(row, col int32) {
	value := m.cols.take(col, row)
	m.rows.take(row, col)
	m.colBuckets.remove(col)
	m.rowBuckets.remove(row)
	m.pivots = append(m.pivots, pivot{m.tightRows[row], col, value})

	// Relocations copy lines and leave the old storage intact, so these slices stay good.
	below, entries := m.cols.line(col)
	for e, r := range below {
		m.multiplier[r] = entries[e] / value
		m.lower.Index = append(m.lower.Index, m.tightRows[r])
		m.lower.Value = append(m.lower.Value, m.multiplier[r])
		m.rows.take(r, col)
	}
	m.lower.EndLine()
	right, _ := m.rows.line(row)
	for _, c := range right {
		u := m.cols.take(c, row)
		if math.Abs(u) > negligible {
			m.upper.Index, m.upper.Value = append(m.upper.Index, c), append(m.upper.Value, u)
			if len(below) > 0 {
				m.updateColumn(c, u, below)
			}
		}
		m.largest[c] = -1
		m.colBuckets.move(c, m.cols.count(c))
	}
	m.upper.EndLine()
	for _, r := range below {
		m.multiplier[r] = 0
		m.rowBuckets.move(r, m.rows.count(r))
	}
	m.meter.Add(40 + 15*(len(below)+len(right)))
}

// updateColumn subtracts u times the multipliers, which are nonzero in the rows below.
func (m *markowitz) updateColumn(col int32, u float64, below []int32) {
	m.stamp++
	index, value := m.cols.line(col)
	value = value[:len(index)]
	multiplier, visited, stamp := m.multiplier, m.visited, m.stamp
	for e, r := range index {
		value[e] -= u * multiplier[r]
		visited[r] = stamp
	}
	for _, r := range below {
		if visited[r] != stamp {
			m.cols.push(col, r, -u*multiplier[r])
			m.rows.push(r, col, 0)
		}
	}
	m.meter.Add(len(index) + 2*len(below))
}
