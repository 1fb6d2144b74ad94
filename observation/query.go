package observation

import "github.com/branchwork/branchwork/solver/param"

// Query is an Extractor without arrays, which lets a function read the solver at any decision inside the search.
type Query func(State) error

// Declare lists no options.
func (Query) Declare(*param.Table) {}

// Arrays lists none.
func (Query) Arrays() []Array { return nil }

// Available holds wherever the solver has a View.
func (Query) Available(state State) bool { return state.Stage == AtLP || state.Stage == BetweenNodes }

// Extract calls the function.
func (q Query) Extract(state State) error { return q(state) }
