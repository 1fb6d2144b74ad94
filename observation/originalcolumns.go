package observation

import (
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// OriginalColumns is each presolved column's index in the model as given. It goes with Scores, which has no such array.
type OriginalColumns struct {
	Values []int64
}

// Declare lists no options.
func (o *OriginalColumns) Declare(*param.Table) {}

// Arrays implements Extractor.
func (o *OriginalColumns) Arrays() []Array { return []Array{{"original_columns", &o.Values}} }

// Extract implements Extractor.
func (o *OriginalColumns) Extract(state State) error {
	o.Values = appendOriginalColumns(o.Values[:0], state.Solver.View())
	return nil
}

func appendOriginalColumns(columns []int64, view solver.View) []int64 {
	for _, j := range view.OriginalColumns() {
		columns = append(columns, int64(j))
	}
	return columns
}
