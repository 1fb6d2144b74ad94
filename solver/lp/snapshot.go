package lp

import (
	"github.com/branchwork/branchwork/solver/lp/internal/factor"
	"github.com/branchwork/branchwork/solver/lp/internal/simplex"
	"github.com/branchwork/branchwork/solver/work"
)

// Snapshot is the whole state of an LP: bounds, costs, added rows, basis, factorisation and solution. The zero value is
// ready for Save, and using one again saves its allocations.
type Snapshot struct {
	state
	engine simplex.Engine
}

func (s *state) copyFrom(from *state) {
	factor.Assign(&s.lower, from.lower)
	factor.Assign(&s.upper, from.upper)
	factor.Assign(&s.cost, from.cost)
	factor.Assign(&s.added, from.added)
	factor.Assign(&s.colLines, from.colLines)
	factor.Assign(&s.rowLines, from.rowLines)
	factor.Assign(&s.workCols, from.workCols)
	factor.Assign(&s.workRows, from.workRows)
	factor.Assign(&s.x, from.x)
	factor.Assign(&s.reducedCosts, from.reducedCosts)
	factor.Assign(&s.duals, from.duals)
	factor.Assign(&s.activities, from.activities)
	s.flags = from.flags
}

// size is about the number of float64s in a snapshot.
func (p *LP) size() int { return 7*len(p.colLines) + 4*len(p.rowLines) + p.engine.Size() }

// Memory is about the number of bytes that the LP holds.
func (p *LP) Memory() int64 {
	entries := len(p.cols.Index)
	for k := range p.added {
		entries += len(p.added[k].Index)
	}
	return int64(3*8*p.size() + 3*12*entries)
}

// Save copies the LP's state.
func (p *LP) Save(s *Snapshot) {
	s.copyFrom(&p.state)
	s.engine.CopyFrom(&p.engine)
	p.spare = nil
	p.meter.Add(100 + p.size()/8)
}

// Restore returns to a saved state. Row ids handed out since are not used again.
func (p *LP) Restore(s *Snapshot) {
	nextRowID := p.nextRowID
	p.copyFrom(&s.state)
	p.engine.CopyFrom(&s.engine)
	p.nextRowID, p.probeReady = max(nextRowID, p.nextRowID), false
	p.meter.Add(100 + p.size()/8)
}

// Clone returns an LP that continues exactly as p would, on another meter.
func (p *LP) Clone(meter *work.Meter) *LP {
	clone := new(LP)
	p.CloneInto(clone, meter)
	return clone
}

// CloneInto is Clone into the storage of another LP. It charges no work.
func (p *LP) CloneInto(clone *LP, meter *work.Meter) {
	clone.base, clone.meter, clone.probeReady = p.base, meter, false
	clone.engine.Attach(meter)
	clone.copyFrom(&p.state)
	clone.engine.CopyFrom(&p.engine)
	clone.engine.Iterations = p.engine.Iterations
	p.spare = nil
}
