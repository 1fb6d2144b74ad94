package observation

import (
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// HeuristicExpert is the list that the built-in schedule has in mind at a choice of heuristics.
type HeuristicExpert struct {
	// Heuristics are places in heuristic.Names, and Efforts their limits.
	Heuristics, Efforts []int64
}

// Declare lists nothing.
func (o *HeuristicExpert) Declare(*param.Table) {}

// Arrays implements Extractor.
func (o *HeuristicExpert) Arrays() []Array {
	return []Array{{"heuristics", &o.Heuristics}, {"efforts", &o.Efforts}}
}

// Available holds at choices of heuristics.
func (o *HeuristicExpert) Available(state State) bool {
	return state.Decision == solver.HeuristicSelection
}

// Extract implements Extractor.
func (o *HeuristicExpert) Extract(state State) error {
	o.Heuristics, o.Efforts = o.Heuristics[:0], o.Efforts[:0]
	for _, call := range state.Solver.View().HeuristicPlan() {
		o.Heuristics, o.Efforts = append(o.Heuristics, int64(call.Heuristic)), append(o.Efforts, call.Effort)
	}
	return nil
}

// HeuristicResults has an entry for each call that the latest list of heuristics led to, or one for the latest
// assignment. It is empty after a default action.
type HeuristicResults struct {
	// Heuristic is a place in heuristic.Names, or -1 for an assignment. Improved is 1 if it found a new best solution.
	Heuristic, Improved, Work []int64
	// PrimalBound is that after the call, in the model's own sense.
	PrimalBound []float64
}

// Declare lists nothing.
func (o *HeuristicResults) Declare(*param.Table) {}

// Arrays implements Extractor.
func (o *HeuristicResults) Arrays() []Array {
	return []Array{{"heuristic", &o.Heuristic}, {"improved", &o.Improved}, {"work", &o.Work}, {"primal_bound", &o.PrimalBound}}
}

// Available holds from the start of the solve, and after its end.
func (o *HeuristicResults) Available(state State) bool { return state.Stage != BeforeSolve }

// Extract implements Extractor.
func (o *HeuristicResults) Extract(state State) error {
	*o = HeuristicResults{o.Heuristic[:0], o.Improved[:0], o.Work[:0], o.PrimalBound[:0]}
	for _, r := range state.Solver.HeuristicResults() {
		o.Heuristic, o.Improved = append(o.Heuristic, int64(r.Heuristic)), append(o.Improved, int64(indicator(r.Improved)))
		o.Work, o.PrimalBound = append(o.Work, r.Work), append(o.PrimalBound, r.PrimalBound)
	}
	return nil
}

// Solutions is the pool: the ten best solutions so far, best first, in the original model's columns and sense.
type Solutions struct {
	Objectives []float64
	// Values holds one solution after the other.
	Values []float64
}

// Declare lists nothing.
func (o *Solutions) Declare(*param.Table) {}

// Arrays implements Extractor.
func (o *Solutions) Arrays() []Array {
	return []Array{{"objectives", &o.Objectives}, {"values", &o.Values}}
}

// Available holds from the start of the solve, and after its end.
func (o *Solutions) Available(state State) bool { return state.Stage != BeforeSolve }

// Extract implements Extractor.
func (o *Solutions) Extract(state State) error {
	o.Objectives, o.Values = o.Objectives[:0], o.Values[:0]
	for _, x := range state.Solver.Solutions() {
		o.Objectives, o.Values = append(o.Objectives, state.Model.Objective(x)), append(o.Values, x...)
	}
	return nil
}
