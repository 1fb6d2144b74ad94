package wire

import (
	"time"

	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/tree"
)

// EncodeBounds leaves out the first changes, which the reader knows.
func EncodeBounds(h solver.BoundHistory, known int) *pb.BoundHistory {
	message := &pb.BoundHistory{
		LoosestPrimal: h.LoosestPrimal, LoosestDual: h.LoosestDual, Highest: h.Highest, Gain: h.Gain, Maximize: h.Sense == model.Maximize,
	}
	for c := range h.Changes.From(known) {
		message.Changes = append(message.Changes, &pb.BoundChange{
			Work: c.Work, SolverNanoseconds: int64(c.Time), TotalNanoseconds: int64(c.Clock),
			PrimalBound: c.PrimalBound, DualBound: c.DualBound, Events: int64(c.Events),
		})
	}
	return message
}

// DecodeBounds is the inverse of EncodeBounds. It appends to the known changes, whose storage it takes over.
func DecodeBounds(message *pb.BoundHistory, known tree.Log[solver.BoundChange]) solver.BoundHistory {
	h := solver.BoundHistory{Changes: known, Extremes: solver.Extremes{
		LoosestPrimal: message.GetLoosestPrimal(), LoosestDual: message.GetLoosestDual(),
		Highest: message.GetHighest(), Gain: message.GetGain(),
	}}
	if message.GetMaximize() {
		h.Sense = model.Maximize
	}
	for _, c := range message.GetChanges() {
		h.Changes.Append(solver.BoundChange{
			Work: c.Work, Time: time.Duration(c.SolverNanoseconds), Clock: time.Duration(c.TotalNanoseconds),
			PrimalBound: c.PrimalBound, DualBound: c.DualBound, Events: int(c.Events),
		})
	}
	return h
}
