package observation

import "github.com/branchwork/branchwork/solver/param"

// Pseudocosts is the product of the gains that past branchings predict for each fractional column's two children.
type Pseudocosts struct {
	Scores
}

// Declare lists no options.
func (o *Pseudocosts) Declare(*param.Table) {}

// Extract implements Extractor.
func (o *Pseudocosts) Extract(state State) error {
	return o.rate(state, false, func(candidates []int32, scores []float64) error {
		state.Solver.View().PseudocostScores(candidates, scores)
		return nil
	})
}
