package solver

import (
	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/tree"
)

// View is a read-only look at a solver that waits for a decision. Columns are those of Problem. Slices alias the
// solver, must not be written, and hold until its next Run. At a NodeSelection decision the LP and the local
// bounds are as the last node left them, and may be infeasible.
type View struct{ s *Solver }

// View looks at the pending decision.
func (s *Solver) View() View { return View{s} }

// Problem is the presolved problem, a minimisation. Each restart makes a new one.
func (v View) Problem() *model.Model { return v.s.problem }

// OriginalColumns gives each column's index in the original model.
func (v View) OriginalColumns() []int32 { return v.s.originalColumns }

// Lower is the node's lower bounds.
func (v View) Lower() []float64 { return v.s.domain.Lower() }

// Upper is the node's upper bounds.
func (v View) Upper() []float64 { return v.s.domain.Upper() }

// GlobalLower is the lower bounds that hold in the whole tree.
func (v View) GlobalLower() []float64 { return v.s.domain.GlobalLower() }

// GlobalUpper is the upper bounds that hold in the whole tree.
func (v View) GlobalUpper() []float64 { return v.s.domain.GlobalUpper() }

// X is the solution of the node's LP.
func (v View) X() []float64 { return v.s.lp.X() }

// Objective is the value of the node's LP, without the problem's constant.
func (v View) Objective() float64 { return v.s.lp.Objective() }

// ReducedCosts is cost − Aᵀ·Duals.
func (v View) ReducedCosts() []float64 { return v.s.lp.ReducedCosts() }

// Duals is nonnegative at a row's lower side and nonpositive at its upper side.
func (v View) Duals() []float64 { return v.s.lp.Duals() }

// Activities is each row's value at X.
func (v View) Activities() []float64 { return v.s.lp.Activities() }

// NumRows counts the problem's rows and the cuts, which follow them.
func (v View) NumRows() int { return v.s.lp.NumRows() }

// Row is a row of the LP.
func (v View) Row(i int) model.Row { return v.s.lp.Row(i) }

// RowID is a row's lasting name within one Problem. Ids ascend, and a problem row's is its index.
func (v View) RowID(i int) int64 { return v.s.lp.RowID(i) }

// ColStatus is a column's place in the basis.
func (v View) ColStatus(j int) lp.BasisStatus { return v.s.lp.ColStatus(j) }

// RowStatus is a row's place in the basis.
func (v View) RowStatus(i int) lp.BasisStatus { return v.s.lp.RowStatus(i) }

// ColAges counts the latest node LPs in a row in which each column was zero.
func (v View) ColAges() []int32 { return v.currentAges().cols }

// RowAges counts the latest node LPs in a row in which each row had a zero dual.
func (v View) RowAges() []int32 { return v.currentAges().rows }

func (v View) currentAges() *ages {
	v.s.ages.follow(v.s.lp, v.s.problem.NumRows())
	return &v.s.ages
}

// NumLPs counts the node LPs solved.
func (v View) NumLPs() int64 { return v.s.count.lps }

// Incumbent is the best solution, or nil.
func (v View) Incumbent() []float64 { return v.s.incumbent }

// AverageIncumbent is a mean of the solutions found that favours the latest, or nil. It is not clipped to the bounds.
func (v View) AverageIncumbent() []float64 { return v.s.averageIncumbent }

// History is what branching has brought so far.
func (v View) History() *branch.History { return &v.s.history }

// Cliques is the problem's clique table.
func (v View) Cliques() *clique.Table { return v.s.presolved.Cliques }

// Cutoff is the largest objective value still wanted, without the problem's constant.
func (v View) Cutoff() float64 { return v.s.domain.Cutoff() }

// Node is the node being solved or, at a NodeSelection decision, the last one.
func (v View) Node() *tree.Node { return &v.s.node }

// OpenNodes is the nodes that wait.
func (v View) OpenNodes() *tree.Queue { return &v.s.open }

// Plunging tells how the search has moved through the tree.
func (v View) Plunging() tree.Selector { return v.s.selector }

// Root is the root's last LP, or has a nil X before the root is branched.
func (v View) Root() Relaxation { return v.s.root }

// Relaxation is an LP's solution, and its value without the problem's constant.
type Relaxation struct {
	X         []float64
	Objective float64
}
