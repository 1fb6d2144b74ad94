package observation

import "github.com/branchwork/branchwork/solver/param"

// BoundHistory has an entry for each move of the primal or the dual bound so far. The bounds are in the model's own
// sense, and infinite while unknown.
type BoundHistory struct {
	// Clock is "solver" or "total" for Time in those seconds, and otherwise Time is in work units.
	Clock              string
	Time, Primal, Dual []float64
}

// Declare implements Extractor.
func (o *BoundHistory) Declare(t *param.Table) {
	t.Choice(&o.Clock, "clock", []string{"work", "solver", "total"}, "work units, solver seconds or total seconds")
}

// Arrays implements Extractor.
func (o *BoundHistory) Arrays() []Array {
	return []Array{{"time", &o.Time}, {"primal", &o.Primal}, {"dual", &o.Dual}}
}

// Available holds from the start of the solve on, and after its end.
func (o *BoundHistory) Available(state State) bool { return state.Stage != BeforeSolve }

// Extract implements Extractor.
func (o *BoundHistory) Extract(state State) error {
	o.Time, o.Primal, o.Dual = o.Time[:0], o.Primal[:0], o.Dual[:0]
	for move := range state.Solver.BoundChanges().From(0) {
		reading := float64(move.Work)
		switch o.Clock {
		case "solver":
			reading = move.Time.Seconds()
		case "total":
			reading = move.Clock.Seconds()
		}
		o.Time, o.Primal, o.Dual = append(o.Time, reading), append(o.Primal, move.PrimalBound), append(o.Dual, move.DualBound)
	}
	return nil
}
