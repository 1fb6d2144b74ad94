package observation

import "github.com/branchwork/branchwork/solver/param"

// StrongBranchingScores is the product of the gains of each candidate's two children, from their exact LP values.
type StrongBranchingScores struct {
	// PseudoCandidates rates every unfixed integer column, not only the fractional ones.
	PseudoCandidates bool
	Scores
}

// Declare implements Extractor.
func (o *StrongBranchingScores) Declare(t *param.Table) {
	t.Bool(&o.PseudoCandidates, "pseudo_candidates", false, "rate every unfixed integer variable")
}

// Extract implements Extractor.
func (o *StrongBranchingScores) Extract(state State) error {
	return o.rate(state, o.PseudoCandidates, func(candidates []int32, scores []float64) error {
		return state.Solver.View().StrongBranchingScores(candidates, scores, state.Monitor)
	})
}
