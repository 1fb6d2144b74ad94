package policy

import (
	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/policy/network"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver"
)

// Trained branches on the candidate that the network rates best.
func Trained(n *network.Network) Policy {
	return func(uint64) Agent {
		scores := n.Scores()
		return advised{scores, func(actions []int64) Choice { return Best(actions, scores.ByAction) }}
	}
}

// Solve runs s to its end. A network, unless nil, does the branching, and its time by the monitor counts as the solver's.
func Solve(s *solver.Solver, n *network.Network, monitor solver.Monitor) error {
	if n == nil {
		_, err := s.Run(monitor)
		return err
	}
	s.PauseAt(solver.Branching)
	scores, state := n.Scores(), observation.State{Solver: s, Decision: solver.Branching, Monitor: monitor}
	for {
		if kind, err := s.Run(monitor); err != nil || kind == solver.Finished {
			return err
		}
		began := monitor.Now()
		state.Actions = new(env.Branching).AppendActions(state.Actions[:0], s)
		if err := scores.Extract(state); err != nil {
			return err
		}
		s.SetTime(s.Stats().Time + monitor.Now() - began)
		if err := s.Branch(int(Best(state.Actions, scores.ByAction).Action.Indices[0])); err != nil {
			return err
		}
	}
}
