// Package branch holds the built-in rules for choosing a column to branch on.
package branch

import (
	"math"
	"math/rand/v2"

	"github.com/branchwork/branchwork/solver/domain"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/work"
)

// The rules, by SCIP's names.
const (
	Reliability    = "relpscost"
	Pseudocost     = "pscost"
	FullStrong     = "fullstrong"
	MostFractional = "mostinf"
	Random         = "random"
	// VanillaFullStrong takes the best exact strong-branching score, and learns and tightens nothing.
	VanillaFullStrong = "vanillafullstrong"
)

// Rules lists the rules, the default first.
func Rules() []string {
	return []string{Reliability, Pseudocost, FullStrong, MostFractional, Random, VanillaFullStrong}
}

// Settings are the parameters of branching.
type Settings struct {
	Rule string
	// The rest belongs to reliability branching.
	MinReliable, MaxReliable float64
	Lookahead, Iterations    int64
	IterationQuotient        float64
}

// Declare lists the settings.
func (s *Settings) Declare(t *param.Table) {
	const prefix = "branching/relpscost/"
	t.Choice(&s.Rule, "branching/rule", Rules(),
		"reliability, pseudocost, full strong, most fractional or random branching, or full strong without side effects")
	t.Float(&s.MinReliable, prefix+"minreliable", 1, 0, math.Inf(1),
		"observations that make a pseudocost reliable once strong branching has used its share")
	t.Float(&s.MaxReliable, prefix+"maxreliable", 2, 0, math.Inf(1),
		"observations that make a pseudocost reliable while strong branching is within its share")
	t.Int(&s.Lookahead, prefix+"maxlookahead", 4, 1, math.MaxInt32, "strong branchings in a row without a better column")
	t.Int(&s.Iterations, prefix+"inititer", 25, 1, math.MaxInt32, "simplex iterations for each child in strong branching")
	t.Float(&s.IterationQuotient, prefix+"sbiterquot", 0.5, 0, math.Inf(1),
		"strong branching's share of iterations, relative to those of node LPs")
}

// leastGain stands in for a smaller gain in a product of two.
const leastGain = 1e-6

// Product is the score of a column whose children gain so much.
func Product(gains [2]float64) float64 {
	return max(gains[Down], leastGain) * max(gains[Up], leastGain)
}

// Distances is how far a fractional value moves in each child.
func Distances(value float64) [2]float64 {
	fraction := value - math.Floor(value)
	return [2]float64{fraction, 1 - fraction}
}

// Node is a search stopped at an optimal LP with fractional columns.
type Node struct {
	LP *lp.LP
	// Candidates lists the fractional integer columns.
	Candidates []int32
	Cutoff     float64
	History    *History
	Random     *rand.PCG
	Meter      *work.Meter
	// Scores, unless it is nil, receives the rule's score for each candidate.
	Scores []float64
	// NodeIterations and StrongIterations are the search's totals.
	NodeIterations, StrongIterations int64
}

// Choice is a rule's answer.
type Choice struct {
	Col int32
	// Gains estimates the rise of the LP value in the two children.
	Gains [2]float64
	// Tightenings lists the bounds that strong branching proved. If there are any the node must be solved again instead
	// of branched, and Col is the column concerned.
	Tightenings []domain.Change
}

// Chooser applies the rules. It holds only scratch, and the zero value is ready.
type Chooser struct {
	ranking     []ranked
	tightenings []domain.Change
}

// Choose applies the rule that the settings name. It adds what strong branching observes to the history.
func (c *Chooser) Choose(n *Node, settings Settings) Choice {
	c.tightenings = c.tightenings[:0]
	switch settings.Rule {
	case Reliability:
		return c.reliability(n, settings)
	case FullStrong:
		return c.fullStrong(n)
	case VanillaFullStrong:
		return n.best(func(col int32) float64 { return StrongScore(n.LP, col, n.LP.X()[col], n.Cutoff) })
	case Pseudocost:
		return n.best(func(col int32) float64 { return n.History.score(col, n.gains(col)) })
	case MostFractional:
		return n.best(func(col int32) float64 { return 0.5 - math.Abs(Distances(n.LP.X()[col])[Down]-0.5) })
	default:
		return n.best(func(int32) float64 { return float64(n.Random.Uint64()) / (1 << 64) })
	}
}

func (n *Node) gains(col int32) [2]float64 { return n.History.Gains(col, n.LP.X()[col]) }

// report passes on the score of the k-th candidate.
func (n *Node) report(k int, score float64) float64 {
	if n.Scores != nil {
		n.Scores[k] = score
	}
	return score
}

// best chooses the candidate with the highest score. Ties go by a random rotation.
func (n *Node) best(score func(col int32) float64) Choice {
	first := int(n.Random.Uint64() % uint64(len(n.Candidates)))
	chosen, highest := n.Candidates[first], math.Inf(-1)
	for k := range n.Candidates {
		k = (first + k) % len(n.Candidates)
		col := n.Candidates[k]
		if s := n.report(k, score(col)); s > highest {
			chosen, highest = col, s
		}
	}
	n.Meter.Add(20 * len(n.Candidates))
	return Choice{Col: chosen, Gains: n.gains(chosen)}
}
