package observation

import (
	"math"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// BasisCondition is κ = ‖B‖·‖B⁻¹‖ in the Frobenius norm, for the scaled basis of the node's LP. It takes a solve with
// the basis for each row.
type BasisCondition struct {
	// Features has BasisConditionFeatures.
	Features []float32
}

// BasisConditionFeatures names the features of BasisCondition.
var BasisConditionFeatures = names("condition log10_condition is_{stable,suspicious,unstable,ill_posed}")

// Declare lists no options.
func (o *BasisCondition) Declare(*param.Table) {}

// Arrays implements Extractor.
func (o *BasisCondition) Arrays() []Array { return []Array{{"features", &o.Features}} }

// Extract implements Extractor.
func (o *BasisCondition) Extract(state State) error {
	condition, err := state.Solver.View().BasisCondition(state.Monitor)
	if err != nil {
		return err
	}
	var sample solver.ConditionSample
	sample.Add(condition)
	o.Features = appendFeatures(o.Features[:0], condition, math.Log10(condition))
	for _, count := range sample.Counts {
		o.Features = append(o.Features, float32(count))
	}
	return nil
}

// AttentionLevel rates the numerical risk of the solve so far, from 0 to 1, by the condition numbers of its bases. The
// solver must sample those: see solver.Params.ConditionFrequency.
type AttentionLevel struct {
	// Features has AttentionLevelFeatures.
	Features []float32
}

// AttentionLevelFeatures names the features of AttentionLevel.
var AttentionLevelFeatures = names("attention n_bases max_condition {stable,suspicious,unstable,ill_posed}_share")

// Declare lists no options.
func (o *AttentionLevel) Declare(*param.Table) {}

// Arrays implements Extractor.
func (o *AttentionLevel) Arrays() []Array { return []Array{{"features", &o.Features}} }

// Available holds once the solver samples bases, and after the end.
func (o *AttentionLevel) Available(state State) bool {
	return state.Stage != BeforeSolve && state.Solver.Params().ConditionFrequency > 0
}

// Extract implements Extractor.
func (o *AttentionLevel) Extract(state State) error {
	sample, bases := state.Solver.Conditions(), 0.0
	for _, count := range sample.Counts {
		bases += float64(count)
	}
	share := func(class int) float64 { return ratio(float64(sample.Counts[class]), bases) }
	o.Features = appendFeatures(o.Features[:0],
		0.01*share(1)+0.3*share(2)+share(3), bases, sample.Largest, share(0), share(1), share(2), share(3))
	return nil
}
