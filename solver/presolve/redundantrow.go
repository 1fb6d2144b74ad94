package presolve

import "github.com/branchwork/branchwork/solver/model"

// redundantRows drops each side that the activity cannot pass, and finds the rows that it cannot satisfy.
func redundantRows(p *problem) {
	for i := range p.changedRows() {
		p.refresh(i)
		if p.violated(i) {
			p.verdict = Infeasible
			return
		}
		lowerHolds := p.satisfied(i, down, p.activity[i].most(down))
		upperHolds := p.satisfied(i, up, p.activity[i].most(up))
		switch {
		case lowerHolds && upperHolds || p.rows.size(i) == 0:
			p.removeRow(i)
		case p.equation(i):
			// It forces its columns to their bounds, which is bound tightening's job.
		case lowerHolds && model.Finite(p.rowLower[i]):
			p.dropSide(i, down)
		case upperHolds && model.Finite(p.rowUpper[i]):
			p.dropSide(i, up)
		}
	}
}

// refresh rids the activity of row i of the errors that updates have left in it.
func (p *problem) refresh(i int) {
	if p.reductions > 0 {
		p.activity[i] = p.measure(p.row(i))
	}
}
