package observation

import (
	"math"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
)

// CandidateTable holds features of the branching candidates.
type CandidateTable struct {
	// PseudoCandidates describes every unfixed integer column, not only the fractional ones.
	PseudoCandidates bool
	// Features has an item for each presolved column. Those that are not candidates are all 0.
	Features Table

	written []int32
	item    []float32
}

func (c *CandidateTable) declare(t *param.Table) {
	t.Bool(&c.PseudoCandidates, "pseudo_candidates", false, "describe every unfixed integer variable")
}

// describe gives each candidate the features that appendColumn appends.
func (c *CandidateTable) describe(s *solver.Solver, features int, appendColumn func([]float32, int32) []float32) {
	for _, column := range c.Features {
		for _, j := range c.written {
			column[j] = 0
		}
	}
	c.Features.resize(features, s.View().Problem().NumCols()) // its spare storage is 0 as well
	c.written = append(c.written[:0], s.Candidates(c.PseudoCandidates)...)
	for _, j := range c.written {
		c.item = appendColumn(c.item[:0], j)
		c.Features.setItem(int(j), c.item)
	}
}

// fractionalPart is 0 for a value that is whole within the tolerance from below.
func fractionalPart(x float64) float64 { return max(x-math.Floor(x+model.IntegralityTol), 0) }
