package branch

import "slices"

// Direction is the side of a branching.
type Direction int

// The directions.
const (
	Down Direction = iota
	Up
)

// mean is a running average.
type mean struct{ sum, count float64 }

func (m *mean) add(x float64) { m.sum, m.count = m.sum+x, m.count+1 }

// or is the average, or the fallback if there is nothing to average.
func (m mean) or(fallback float64) float64 {
	if m.count == 0 {
		return fallback
	}
	return m.sum / m.count
}

// record is the experience of one direction of one column, or of all.
type record struct {
	// gain is the rise of the LP value per unit of movement.
	gain mean
	// cutoffs is the share of children that were closed at once.
	cutoffs mean
	// inferences is the number of bounds that propagation deduced.
	inferences mean
}

// History is what branching on each column has brought so far.
type History struct {
	columns [][2]record
	all     [2]record
}

// NewHistory returns an empty history.
func NewHistory(cols int) History { return History{columns: make([][2]record, cols)} }

// Clone returns an independent copy.
func (h *History) Clone() History { return History{slices.Clone(h.columns), h.all} }

// Restrict returns the history of some columns, for the model that has only those.
func (h *History) Restrict(cols []int32) History {
	r := History{make([][2]record, len(cols)), h.all}
	for k, j := range cols {
		r.columns[k] = h.columns[j]
	}
	return r
}

// AddGain records that moving a column by a distance raised the LP value by a gain.
func (h *History) AddGain(col int32, dir Direction, distance, gain float64) {
	rate := max(gain, 0) / distance
	h.columns[col][dir].gain.add(rate)
	h.all[dir].gain.add(rate)
}

// AddOutcome records whether a child was closed without branching.
func (h *History) AddOutcome(col int32, dir Direction, cutOff bool) {
	outcome := 0.0
	if cutOff {
		outcome = 1
	}
	h.columns[col][dir].cutoffs.add(outcome)
	h.all[dir].cutoffs.add(outcome)
}

// AddInferences records how many bounds followed from a branching.
func (h *History) AddInferences(col int32, dir Direction, count int) {
	h.columns[col][dir].inferences.add(float64(count))
	h.all[dir].inferences.add(float64(count))
}

// Pseudocost is a column's mean gain per unit of movement; failing that, the mean of all columns; failing that, one.
func (h *History) Pseudocost(col int32, dir Direction) float64 {
	if own := h.columns[col][dir].gain; own.count > 0 {
		return own.sum / own.count
	}
	return h.all[dir].gain.or(1)
}

// Gains estimates the rise of the LP value in both children of a column with the given value.
func (h *History) Gains(col int32, value float64) [2]float64 {
	distance := Distances(value)
	return [2]float64{distance[Down] * h.Pseudocost(col, Down), distance[Up] * h.Pseudocost(col, Up)}
}

// observations is the number of gains seen in the column's less tried direction.
func (h *History) observations(col int32) float64 {
	return min(h.columns[col][Down].gain.count, h.columns[col][Up].gain.count)
}

// score ranks a column by its gains, and where those say little, by its cutoffs and inferences. Each product is mapped
// to [0, 1) relative to the average column's.
func (h *History) score(col int32, gains [2]float64) float64 {
	own, all := &h.columns[col], &h.all
	relative := func(down, up, typicalDown, typicalUp, floor float64) float64 {
		product := max(down, floor) * max(up, floor)
		return product / (product + max(typicalDown, floor)*max(typicalUp, floor))
	}
	return relative(gains[Down], gains[Up], all[Down].gain.or(1), all[Up].gain.or(1), leastGain) +
		1e-4*relative(own[Down].cutoffs.or(0), own[Up].cutoffs.or(0), all[Down].cutoffs.or(0), all[Up].cutoffs.or(0), 0.05) +
		1e-4*relative(own[Down].inferences.or(0), own[Up].inferences.or(0), all[Down].inferences.or(0), all[Up].inferences.or(0), 1)
}
