package clique

import (
	"slices"

	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

// Table is an immutable set of cliques, indexed both ways. The slices that it returns alias it.
type Table struct {
	start    []int32
	literals []Literal
	// Literal l is in cliques member[memberStart[l]:memberStart[l+1]].
	memberStart, member []int32
	fromRows            int
}

// New collects the cliques in the rows of m, followed by the extra ones. Each extra clique has distinct literals of
// binary columns. If the meter stops, the remaining rows are left out.
func New(m *model.Model, extra [][]Literal, meter *work.Meter) *Table {
	t := &Table{start: []int32{0}}
	finder := Finder{Lower: m.Lower, Upper: m.Upper, Type: m.Type}
	for i := 0; i < m.NumRows() && !meter.Stopped(); i++ {
		finder.InRow(m.Row(i), meter, t.add)
	}
	t.fromRows = t.Len()
	for _, literals := range extra {
		t.add(literals)
	}
	t.index(2 * m.NumCols())
	meter.Add(6*len(t.literals) + 2*m.NumCols())
	return t
}

func (t *Table) add(literals []Literal) {
	from := len(t.literals)
	t.literals = append(t.literals, literals...)
	slices.Sort(t.literals[from:])
	t.start = append(t.start, int32(len(t.literals)))
}

func (t *Table) index(numLiterals int) {
	start := make([]int32, numLiterals+1)
	for _, l := range t.literals {
		start[l]++
	}
	for l := range numLiterals {
		start[l+1] += start[l]
	}
	// Filling backwards moves each entry of start from the end of its list to the beginning.
	t.member = make([]int32, len(t.literals))
	for k := t.Len() - 1; k >= 0; k-- {
		for _, l := range t.Clique(k) {
			start[l]--
			t.member[start[l]] = int32(k)
		}
	}
	t.memberStart = start
}

// Len is the number of cliques.
func (t *Table) Len() int { return len(t.start) - 1 }

// FromRows is the number of leading cliques that each follow from one row. Propagating the rows covers those.
func (t *Table) FromRows() int { return t.fromRows }

// Entries is the sum of the cliques' sizes.
func (t *Table) Entries() int { return len(t.literals) }

// Clique lists the literals of clique k, ascending.
func (t *Table) Clique(k int) []Literal { return t.literals[t.start[k]:t.start[k+1]:t.start[k+1]] }

// CliquesOf lists the cliques that hold l, ascending.
func (t *Table) CliquesOf(l Literal) []int32 {
	return t.member[t.memberStart[l]:t.memberStart[l+1]:t.memberStart[l+1]]
}

// Adjacent reports whether two different literals exclude each other: they are opposite or share a clique. It costs at
// most the lengths of their two CliquesOf lists.
func (t *Table) Adjacent(a, b Literal) bool {
	if a.Col() == b.Col() {
		return a != b
	}
	ofA, ofB := t.CliquesOf(a), t.CliquesOf(b)
	for len(ofA) > 0 && len(ofB) > 0 {
		switch {
		case ofA[0] < ofB[0]:
			ofA = ofA[1:]
		case ofA[0] > ofB[0]:
			ofB = ofB[1:]
		default:
			return true
		}
	}
	return false
}
