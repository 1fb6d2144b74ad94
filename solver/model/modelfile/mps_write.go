package modelfile

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/branchwork/branchwork/solver/model"
)

// mpsWriter writes free format, laid out in the fixed columns wherever names and numbers fit them.
type mpsWriter struct {
	bytes.Buffer
	m          *model.Model
	objective  string
	rows, cols []string
}

func writeMPS(m *model.Model) ([]byte, error) {
	w := &mpsWriter{m: m, rows: legalNames(m.NumRows(), m.RowName, mpsName), cols: legalNames(m.NumCols(), m.ColName, mpsName)}
	w.objective = objectiveName(w.rows)
	w.WriteString(strings.TrimSpace("NAME          "+oneLine(m.Name)) + "\n")
	if m.Sense == model.Maximize {
		w.WriteString("OBJSENSE\n    MAX\n")
	}
	rows := make([]mpsRow, m.NumRows())
	w.WriteString("ROWS\n")
	w.record("N", w.objective)
	for i := range rows {
		if m.RowLower[i] > m.RowUpper[i] {
			return nil, fmt.Errorf("row %q: MPS cannot hold a lower side above the upper one; write an LP file", m.RowName(i))
		}
		rows[i] = mpsRowFor(m.RowLower[i], m.RowUpper[i])
		if !model.IsFinite(rows[i].span.value) {
			return nil, fmt.Errorf("row %q: MPS cannot hold so wide a range; write an LP file", m.RowName(i))
		}
		w.record(string(rows[i].kind), w.rows[i])
	}
	w.columns()
	w.sides(rows)
	w.WriteString("BOUNDS\n")
	for j := range w.cols {
		w.bounds(j)
	}
	w.WriteString("ENDATA\n")
	return w.Bytes(), nil
}

func mpsName(name string) string {
	// Other readers take these for comments, markers or sections.
	if name[0] == '$' || name[0] == '\'' || slices.ContainsFunc(mpsHeaders, func(h mpsHeader) bool { return strings.EqualFold(h.keyword, name) }) {
		name = "_" + name
	}
	return replaceBytes(name, isBlank)
}

// mpsRowFor is the inverse of mpsRow.sides. A range is a difference, which rounds, so its neighbours are tried too. If
// no width gives both sides exactly, the one of greater magnitude is off in its last bit.
func mpsRowFor(lower, upper float64) mpsRow {
	row := mpsRow{kind: 'L', rhs: stated{value: upper}}
	switch {
	case lower == upper:
		row.kind = 'E'
	case math.Abs(lower) < math.Abs(upper):
		row.kind, row.rhs.value = 'G', lower
	}
	width := upper - lower
	if width == 0 || math.IsInf(width, 1) {
		return row
	}
	for _, span := range []float64{width, math.Nextafter(width, 0), math.Nextafter(width, math.Inf(1)), width} {
		row.span = stated{value: span, line: 1}
		if l, u := row.sides(); l == lower && u == upper {
			break
		}
	}
	return row
}

// record writes consecutive fields, from the first on.
func (w *mpsWriter) record(fields ...string) {
	start := w.Len()
	for k, field := range fields {
		if field == "" {
			continue
		}
		for w.WriteByte(' '); w.Len()-start < fixedFields[k].from; {
			w.WriteByte(' ')
		}
		w.WriteString(field)
	}
	w.WriteByte('\n')
}

func (w *mpsWriter) columns() {
	w.WriteString("COLUMNS\n")
	byColumn, inMarkers := w.m.Rows.Transpose(w.m.NumCols()), false
	mark := func(integer bool) {
		if integer && !inMarkers {
			w.record("", "MARKER", "'MARKER'", "", "'INTORG'")
		} else if !integer && inMarkers {
			w.record("", "MARKER", "'MARKER'", "", "'INTEND'")
		}
		inMarkers = integer
	}
	for j, name := range w.cols {
		mark(w.m.Type[j] == model.Integer)
		rows, values := byColumn.Line(j)
		if w.m.Cost[j] != 0 || len(rows) == 0 {
			w.record("", name, w.objective, formatNumber(w.m.Cost[j]))
		}
		for k, i := range rows {
			w.record("", name, w.rows[i], formatNumber(values[k]))
		}
	}
	mark(false)
}

func (w *mpsWriter) sides(rows []mpsRow) {
	w.WriteString("RHS\n")
	if w.m.Offset != 0 {
		w.record("", "RHS", w.objective, formatNumber(-w.m.Offset))
	}
	for i, row := range rows {
		if row.rhs.value != 0 {
			w.record("", "RHS", w.rows[i], formatNumber(row.rhs.value))
		}
	}
	header := "RANGES\n"
	for i, row := range rows {
		if row.span.given() {
			w.WriteString(header)
			header = ""
			w.record("", "RANGE", w.rows[i], formatNumber(row.span.value))
		}
	}
}

// bounds leaves nothing to the defaults on which readers differ: those of integers, and of negative upper bounds.
func (w *mpsWriter) bounds(j int) {
	lower, upper, integer := w.m.Lower[j], w.m.Upper[j], w.m.Type[j] == model.Integer
	bound := func(kind, value string) { w.record(kind, "BOUND", w.cols[j], value) }
	switch {
	case lower == upper:
		bound("FX", formatNumber(lower))
		return
	case math.IsInf(lower, -1) && math.IsInf(upper, 1):
		bound("FR", "")
		return
	case math.IsInf(lower, -1):
		bound("MI", "")
	case lower != 0 || upper < 0:
		bound("LO", formatNumber(lower))
	}
	if !math.IsInf(upper, 1) {
		bound("UP", formatNumber(upper))
	} else if integer {
		bound("PL", "")
	}
}
