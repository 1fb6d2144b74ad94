package network

import (
	"math"

	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// Scores is a network's rating of the action set at a branching, as an observation. More is better.
type Scores struct {
	Network *Network
	// Values has an entry for each presolved column: finite on the action set, and NaN elsewhere.
	Values []float64
	// ByAction has an entry for each position of the action set.
	ByAction []float64

	features   observation.NodeBipartite
	forward    forward
	candidates []int32
}

// Declare lists no options.
func (s *Scores) Declare(*param.Table) {}

// Arrays implements observation.Extractor.
func (s *Scores) Arrays() []observation.Array {
	return []observation.Array{{Name: "scores", Data: s.Values}}
}

// Extract implements observation.Extractor. At other decisions than a branching it rates nothing.
func (s *Scores) Extract(state observation.State) error {
	s.candidates, s.ByAction = s.candidates[:0], s.ByAction[:0]
	if state.Decision == solver.Branching {
		if err := s.features.Extract(state); err != nil {
			return err
		}
		for _, j := range state.Actions {
			s.candidates = append(s.candidates, int32(j))
		}
		s.ByAction = sized(s.ByAction, len(s.candidates))
		s.forward.rate(s.Network, &s.features, s.candidates, s.ByAction)
	}
	s.Values = sized(s.Values, state.Solver.View().Problem().NumCols())
	for j := range s.Values {
		s.Values[j] = math.NaN()
	}
	for k, j := range s.candidates {
		s.Values[j] = s.ByAction[k]
	}
	return nil
}
