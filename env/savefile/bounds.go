package savefile

import (
	"time"

	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

func encodeBounds(h *solver.BoundHistory) *pb.BoundHistory {
	message := &pb.BoundHistory{LoosestPrimal: h.LoosestPrimal, LoosestDual: h.LoosestDual, Highest: h.Highest, Gain: h.Gain}
	for c := range h.Changes.From(0) {
		message.Changes = append(message.Changes, &pb.BoundChange{
			Work: c.Work, SolverNanoseconds: int64(c.Time), TotalNanoseconds: int64(c.Clock),
			PrimalBound: c.PrimalBound, DualBound: c.DualBound, Events: int64(c.Events),
		})
	}
	return message
}

func decodeBounds(message *pb.BoundHistory, sense model.Sense) solver.BoundHistory {
	h := solver.BoundHistory{Sense: sense, Extremes: solver.Extremes{
		LoosestPrimal: message.GetLoosestPrimal(), LoosestDual: message.GetLoosestDual(),
		Highest: message.GetHighest(), Gain: message.GetGain(),
	}}
	for _, c := range message.GetChanges() {
		h.Changes.Append(solver.BoundChange{
			Work: c.Work, Time: time.Duration(c.SolverNanoseconds), Clock: time.Duration(c.TotalNanoseconds),
			PrimalBound: c.PrimalBound, DualBound: c.DualBound, Events: int(c.Events),
		})
	}
	return h
}
