package cut

// Path aggregation (Marchand and Wolsey). A continuous column far from its bounds costs a rounding cut its violation.
// Starting from one tight row, each step eliminates the farthest such column with another tight row. Each sum on the way is
// searched for a rounding cut, a cover and a flow cover.

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

const (
	maxPathLength = 6
	// maxPathWeight bounds the ratio between the weights of two scaled rows in a path.
	maxPathWeight = 1e5
	// cutRowCost makes paths prefer the model's rows to cuts, which are denser.
	cutRowCost = 4
)

// link is the entry of a tight row in a continuous column that is off its bounds.
type link struct {
	col, row int32
	a        float64
	// cost is the lower the better the row suits a path.
	cost float64
}

type pathScratch struct {
	unsorted, links []link
	start           []int32
	path            []int32
}

func (r *round) separatePaths() {
	r.collectLinks()
	for _, entry := range r.ranking {
		if r.budget.Spent() {
			return
		}
		r.followPath(int(entry.item))
	}
}

// collectLinks indexes the tight rows by column, and ranks them as starts of paths.
func (r *round) collectLinks() {
	p := &r.paths
	p.unsorted, r.ranking = p.unsorted[:0], r.ranking[:0]
	duals := r.LP.Duals()
	for i := range r.activities {
		if i < len(r.isBound) && r.isBound[i] || r.shape(i).unit || r.variable(r.slackOf(i)).gap() > model.FeasibilityTol {
			continue
		}
		row, first := r.LP.Row(i), len(p.unsorted)
		if len(row.Index) > 8*r.effort.MaxLength {
			continue
		}
		for k, j := range row.Index {
			if r.Type[j] == model.Continuous && r.variable(j).gap() > model.FeasibilityTol {
				p.unsorted = append(p.unsorted, link{col: j, row: int32(i), a: row.Value[k]})
			}
		}
		cost := float64(len(p.unsorted)-first) + float64(len(row.Index))/float64(r.effort.MaxLength) + 2*r.uniform()
		if i >= len(r.shapes) {
			cost += cutRowCost
		}
		for k := first; k < len(p.unsorted); k++ {
			p.unsorted[k].cost = cost
		}
		if duals[i] == 0 {
			cost += 2
		}
		if i < len(r.shapes) {
			r.ranking = append(r.ranking, ranked{cost, int32(i)})
		}
		r.budget.Add(20 + 4*len(row.Index))
	}
	p.links, p.start = groupBy(p.links, p.start, p.unsorted, r.NumCols(), func(l *link) int32 { return l.col })
	r.budget.Add(3*len(r.activities) + r.NumCols() + 10*len(p.links))
	sortRanked(r.ranking, r.budget.Meter)
}

func (r *round) followPath(first int) {
	p := &r.paths
	p.path = append(p.path[:0], int32(first))
	r.startEquation()
	r.addToEquation(first, r.shape(first).scale)
	for {
		for _, sign := range [2]float64{1, -1} {
			r.cutEquation(sign)
			if len(p.path) > 1 {
				r.cutFlow(sign)
			}
		}
		if len(p.path) == maxPathLength || !r.extendPath() {
			return
		}
	}
}

// extendPath eliminates the column of the equation that is farthest from its bounds, among those that have a row for it.
func (r *round) extendPath() bool {
	p := &r.paths
	var best link
	farthest, bestWeight := 0.0, 0.0
	for _, j := range r.equation.index {
		if int(j) >= r.NumCols() || p.start[j+1] == p.start[j] || r.equation.entries[j].isNoise() {
			continue
		}
		a := r.equation.entries[j].value()
		distance := min(r.variable(j).gap(), maxMagnitude) * math.Abs(a)
		if distance <= farthest {
			continue
		}
		r.budget.Add(8 * int(p.start[j+1]-p.start[j]))
		for _, l := range p.links[p.start[j]:p.start[j+1]] {
			weight := -a / l.a
			size := math.Abs(weight) / r.shape(int(l.row)).scale
			if (distance > farthest || l.cost < best.cost) && size <= maxPathWeight && size >= 1/maxPathWeight &&
				!slices.Contains(p.path, l.row) {
				best, farthest, bestWeight = l, distance, weight
			}
		}
	}
	r.budget.Add(4 * len(r.equation.index))
	if farthest == 0 {
		return false
	}
	p.path = append(p.path, best.row)
	r.addToEquation(int(best.row), bestWeight)
	return true
}
