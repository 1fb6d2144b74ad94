package network

import (
	"fmt"
	"math"

	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// PolicyScores is a network's rating of the action set at a branching, as an observation. More is better.
type PolicyScores struct {
	// File is the content of a policy file.
	File param.Content
	// Values has an entry for each presolved column: finite on the action set, and NaN elsewhere.
	Values []float64
	// ByAction has an entry for each position of the action set. Only Extract sets it.
	ByAction []float64

	network    *Network
	features   observation.NodeBipartite
	forward    forward
	candidates []int32
}

// Scores returns an extractor that runs the network.
func (n *Network) Scores() *PolicyScores { return &PolicyScores{File: n.file, network: n} }

// Declare implements observation.Extractor.
func (s *PolicyScores) Declare(t *param.Table) { t.File(&s.File, "file", "the policy file") }

// Arrays implements observation.Extractor.
func (s *PolicyScores) Arrays() []observation.Array {
	return []observation.Array{{Name: "scores", Data: &s.Values}}
}

// Available holds at branching decisions.
func (s *PolicyScores) Available(state observation.State) bool {
	return state.Decision == solver.Branching
}

// Load reads File, unless it has already. Extract does that too, so Load serves to refuse a bad file early.
func (s *PolicyScores) Load() error {
	if s.network == nil || s.network.file != s.File {
		n, err := Parse([]byte(s.File))
		if err != nil {
			return fmt.Errorf("%w: %w", param.ErrInvalid, err)
		}
		s.network, s.File = n, n.file // the same memory, which makes the comparison above free
	}
	return nil
}

// Extract implements observation.Extractor.
func (s *PolicyScores) Extract(state observation.State) error {
	if err := s.Load(); err != nil {
		return err
	}
	if err := s.features.Extract(state); err != nil {
		return err
	}
	s.candidates = s.candidates[:0]
	for _, j := range state.Actions {
		s.candidates = append(s.candidates, int32(j))
	}
	s.ByAction = sized(s.ByAction, len(s.candidates))
	s.forward.rate(s.network, &s.features, s.candidates, s.ByAction)

	s.Values = sized(s.Values, s.features.Edges.Cols)
	for j := range s.Values {
		s.Values[j] = math.NaN()
	}
	for k, j := range s.candidates {
		s.Values[j] = s.ByAction[k]
	}
	return nil
}
