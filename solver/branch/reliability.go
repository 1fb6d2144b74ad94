package branch

import (
	"cmp"
	"slices"
)

// Reliability branching (Achterberg, Koch and Martin, 2005) ranks candidates by pseudocosts, and strong-branches those
// whose pseudocosts rest on few observations, best first, until several in a row bring nothing better.

type ranked struct {
	score float64
	// k is the place among the candidates.
	k int
}

// freeIterations is the strong branching that is allowed whatever node LPs have used.
const freeIterations = 10_000

// threshold falls from the larger to the smaller setting as strong branching uses up its share.
func (s Settings) threshold(n *Node) float64 {
	used := float64(n.StrongIterations) / (s.IterationQuotient*float64(n.NodeIterations) + freeIterations)
	least := min(s.MinReliable, s.MaxReliable)
	return least + (s.MaxReliable-least)*max(1-used, 0)
}

func (c *Chooser) reliability(n *Node, settings Settings) Choice {
	threshold := settings.threshold(n)
	best, highest := Choice{Col: n.Candidates[0]}, -1.0
	c.ranking = c.ranking[:0]
	salt := n.Random.Uint64() | 1
	for k, col := range n.Candidates {
		gains := n.gains(col)
		// The noise breaks ties only.
		score := n.History.score(col, gains) * (1 + float64(salt*uint64(col+1)>>40)/(1<<54))
		if n.History.observations(col) < threshold {
			c.ranking = append(c.ranking, ranked{score, k})
			n.report(k, 0)
		} else if n.report(k, score) > highest {
			best.Col, best.Gains, highest = col, gains, score
		}
	}
	slices.SortFunc(c.ranking, func(a, b ranked) int { return cmp.Or(cmp.Compare(b.score, a.score), a.k-b.k) })
	n.Meter.Add(20*len(n.Candidates) + 40*len(c.ranking))

	failures := int64(0)
	for _, candidate := range c.ranking {
		col := n.Candidates[candidate.k]
		gains := c.strongBranch(n, col, settings.Iterations)
		if len(c.tightenings) > 0 {
			return c.tightened(n, candidate.k)
		}
		if score := n.report(candidate.k, n.History.score(col, gains)); score > highest {
			best.Col, best.Gains, highest, failures = col, gains, score, 0
		} else if failures++; failures >= settings.Lookahead || n.Meter.Stopped() {
			break
		}
	}
	return best
}
