package branch

import "slices"

// Direction is the side of a branching.
type Direction int

// The directions.
const (
	Down Direction = iota
	Up
)

// Mean is a running average.
type Mean struct{ Sum, Count float64 }

func (m *Mean) add(x float64) { m.Sum, m.Count = m.Sum+x, m.Count+1 }

func (m *Mean) addEvent(happened bool) {
	if m.Count++; happened {
		m.Sum++
	}
}

// Or is the average, or the fallback if there is nothing to average.
func (m Mean) Or(fallback float64) float64 {
	if m.Count == 0 {
		return fallback
	}
	return m.Sum / m.Count
}

// Record is the experience of one direction of one column, or of all.
type Record struct {
	// Gain is the rise of the LP value per unit of movement.
	Gain Mean
	// Cutoffs is the share of visited children that their first propagation or LP closed, and ProbeCutoffs that of the
	// children tried in strong branching.
	Cutoffs, ProbeCutoffs Mean
	// Inferences is the number of bounds that changed on entering a child, and Depth that child's depth.
	Inferences, Depth Mean
}

func (r *Record) closedShare() float64 {
	return Mean{r.Cutoffs.Sum + r.ProbeCutoffs.Sum, r.Cutoffs.Count + r.ProbeCutoffs.Count}.Or(0)
}

// History is what branching on each column has brought so far.
type History struct {
	// A column has a place in records once it is first tried, so that a clone is small. Place zero is blank.
	place   []int32
	records [][2]Record
	all     [2]Record
}

// NewHistory returns an empty history.
func NewHistory(cols int) History {
	return History{place: make([]int32, cols), records: make([][2]Record, 1)}
}

// Clone returns an independent copy.
func (h *History) Clone() History {
	return History{slices.Clone(h.place), slices.Clone(h.records), h.all}
}

// Restrict returns the history of some columns, for the model that has only those.
func (h *History) Restrict(cols []int32) History {
	r := History{make([]int32, len(cols)), slices.Clone(h.records), h.all}
	for k, j := range cols {
		r.place[k] = h.place[j]
	}
	return r
}

// Of is a column's records by direction. Read only.
func (h *History) Of(col int32) *[2]Record { return &h.records[h.place[col]] }

// All is the records of all columns together. Read only.
func (h *History) All() *[2]Record { return &h.all }

// affected returns the two records that an observation goes into.
func (h *History) affected(col int32, dir Direction) [2]*Record {
	if h.place[col] == 0 {
		h.place[col], h.records = int32(len(h.records)), append(h.records, [2]Record{})
	}
	return [2]*Record{&h.Of(col)[dir], &h.all[dir]}
}

// AddGain records that moving a column by a distance raised the LP value by a gain.
func (h *History) AddGain(col int32, dir Direction, distance, gain float64) {
	for _, r := range h.affected(col, dir) {
		r.Gain.add(max(gain, 0) / distance)
	}
}

// AddOutcome records whether a child was closed at once.
func (h *History) AddOutcome(col int32, dir Direction, closed bool) {
	for _, r := range h.affected(col, dir) {
		r.Cutoffs.addEvent(closed)
	}
}

func (h *History) addProbe(col int32, dir Direction, closed bool) {
	for _, r := range h.affected(col, dir) {
		r.ProbeCutoffs.addEvent(closed)
	}
}

// AddVisit records a child's depth, and how many bounds changed on entering it.
func (h *History) AddVisit(col int32, dir Direction, depth, inferences int) {
	for _, r := range h.affected(col, dir) {
		r.Depth.add(float64(depth))
		r.Inferences.add(float64(inferences))
	}
}

// Pseudocost is a column's mean gain per unit of movement; failing that, the mean of all columns; failing that, one.
func (h *History) Pseudocost(col int32, dir Direction) float64 {
	if own := h.Of(col)[dir].Gain; own.Count > 0 {
		return own.Sum / own.Count
	}
	return h.all[dir].Gain.Or(1)
}

// Gains estimates the rise of the LP value in both children of a column with the given value.
func (h *History) Gains(col int32, value float64) [2]float64 {
	distance := Distances(value)
	return [2]float64{distance[Down] * h.Pseudocost(col, Down), distance[Up] * h.Pseudocost(col, Up)}
}

// observations is the number of gains seen in the column's less tried direction.
func (h *History) observations(col int32) float64 {
	return min(h.Of(col)[Down].Gain.Count, h.Of(col)[Up].Gain.Count)
}

// score ranks a column by its gains, and where those say little, by its cutoffs and inferences. Each product is mapped
// to [0, 1) relative to the average column's.
func (h *History) score(col int32, gains [2]float64) float64 {
	down, up, allDown, allUp := &h.Of(col)[Down], &h.Of(col)[Up], &h.all[Down], &h.all[Up]
	relative := func(down, up, typicalDown, typicalUp, floor float64) float64 {
		product := max(down, floor) * max(up, floor)
		return product / (product + max(typicalDown, floor)*max(typicalUp, floor))
	}
	return relative(gains[Down], gains[Up], allDown.Gain.Or(1), allUp.Gain.Or(1), leastGain) +
		1e-4*relative(down.closedShare(), up.closedShare(), allDown.closedShare(), allUp.closedShare(), 0.05) +
		1e-4*relative(down.Inferences.Or(0), up.Inferences.Or(0), allDown.Inferences.Or(0), allUp.Inferences.Or(0), 1)
}
