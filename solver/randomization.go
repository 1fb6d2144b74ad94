package solver

import (
	"math"

	"github.com/branchwork/branchwork/solver/param"
)

// Randomization is SCIP's ways to vary a solve. Here they all do it alike: with the seed, they select the random stream
// behind tie-breaks, perturbation and heuristics. Rows and columns keep their order.
type Randomization struct {
	SeedShift, PermutationSeed, LPSeed int64
	PermuteColumns, PermuteRows        bool
}

func (r *Randomization) declare(t *param.Table) {
	const (
		prefix = "randomization/"
		seed   = "varies the search, as another seed does"
		order  = seed + "; the order stays the model's"
	)
	t.Int(&r.SeedShift, prefix+"randomseedshift", 0, 0, math.MaxInt32, seed)
	t.Int(&r.PermutationSeed, prefix+"permutationseed", 0, 0, math.MaxInt32, order)
	t.Int(&r.LPSeed, prefix+"lpseed", 0, 0, math.MaxInt32, seed)
	t.Bool(&r.PermuteColumns, prefix+"permutevars", false, order)
	t.Bool(&r.PermuteRows, prefix+"permuteconss", false, order)
}

// stream is the second word of the generator's state.
func (r Randomization) stream() uint64 {
	const golden = 0x9e3779b97f4a7c15
	sum := uint64(0)
	for _, word := range [...]int64{r.SeedShift, r.PermutationSeed, r.LPSeed, bit(r.PermuteColumns), bit(r.PermuteRows)} {
		sum = (sum + uint64(word)) * golden
	}
	return 0x736f6c76 + sum
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
