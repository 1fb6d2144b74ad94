package server

import (
	"context"
	"errors"
	"math"

	"github.com/rs/zerolog"

	"github.com/branchwork/branchwork/env"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

// episode is a model, its parameters and, after Start, their solve.
type episode struct {
	log    zerolog.Logger
	model  *model.Model
	params solver.Params

	env      *env.Environment // nil before Start
	declared *pb.Query
	eachStep plan // of declared
	feeds    map[string]*feed
}

func newEpisode(m *model.Model, log zerolog.Logger) *episode {
	return &episode{log: log, model: m, params: solver.DefaultParams(), feeds: map[string]*feed{}}
}

func (e *episode) summary(warnings ...string) *pb.SessionResponse {
	m := e.model
	return &pb.SessionResponse{Result: &pb.SessionResponse_Summary{Summary: &pb.Summary{
		Name: wireText(m.Name), Maximize: m.Sense == model.Maximize, Warnings: warnings,
		Columns: int64(m.NumCols()), Rows: int64(m.NumRows()), Nonzeros: int64(len(m.Rows.Index)),
	}}}
}

func (e *episode) copy(fork bool) *episode {
	c := newEpisode(e.model, e.log)
	c.params = e.params
	if fork && e.env != nil {
		c.env, c.declared = e.env.Fork(), e.declared
		c.eachStep, _ = c.plan(c.declared) // it was accepted at Start
	}
	return c
}

// fail ends the solve, whose state can no longer be trusted.
func (e *episode) fail() {
	if e.env != nil {
		e.env.Interrupt()
	}
}

func (e *episode) configure(request *pb.Configure) (*pb.SessionResponse, error) {
	if e.env != nil && len(request.Params.GetValues()) > 0 {
		return nil, refuse(pb.ErrorCode_ERROR_CODE_WRONG_STATE, "parameters cannot change once the solve has started")
	}
	params := e.params
	table := params.Table()
	if err := assign(table, request.Params); err != nil {
		return nil, err
	}
	e.params = params
	result := new(pb.SessionResponse_Params)
	if request.List {
		result.Params = wireSettings(table)
	}
	return &pb.SessionResponse{Result: result}, nil
}

func (e *episode) start(ctx context.Context, request *pb.Start) (*pb.SessionResponse, error) {
	if e.env != nil {
		return nil, refuse(pb.ErrorCode_ERROR_CODE_WRONG_STATE, "the solve has already started")
	}
	var dynamics []env.Dynamics
	for _, function := range request.Decisions {
		d := env.NewDynamics(function.Name)
		if d == nil {
			return nil, unknownFunction("decision", function)
		}
		if _, err := setOptions(d, function); err != nil {
			return nil, err
		}
		dynamics = append(dynamics, d)
	}
	eachStep, err := e.plan(request.Declared)
	if err != nil {
		return nil, err
	}
	e.env, e.declared, e.eachStep = env.New(dynamics...), request.Declared, eachStep
	e.env.Params = e.params
	e.env.Seed(request.Seed)
	e.log.Debug().Str("model", e.model.Name).Uint64("seed", request.Seed).Msg("episode started")
	t, err := e.env.Reset(ctx, e.model)
	if err != nil {
		return nil, err
	}
	return e.transition(ctx, t)
}

func (e *episode) step(ctx context.Context, request *pb.Step) (*pb.SessionResponse, error) {
	if e.env == nil {
		return nil, env.ErrNoDecision
	}
	t, err := e.env.Step(ctx, env.Action{Default: request.Action == nil, Indices: request.Action.GetIndices()})
	if err != nil {
		return nil, err
	}
	return e.transition(ctx, t)
}

// transition adds the declared data to t. A Cancel that strikes meanwhile ends the episode, as it would have a moment
// earlier in the solver.
func (e *episode) transition(ctx context.Context, t env.Transition) (*pb.SessionResponse, error) {
	data := new(pb.Data)
	if !t.Done {
		var err error
		if data.Observations, err = e.observe(ctx, e.eachStep); errors.Is(err, solver.ErrInterrupted) {
			e.env.Interrupt()
			t = env.Transition{Done: true}
		} else if err != nil {
			return nil, err
		}
	}
	data.Rewards = e.totals(e.eachStep)
	statistics := e.statistics()
	if t.Done {
		e.eachStep.feeds = nil
		clear(e.feeds)
		e.log.Info().Str("model", e.model.Name).Str("status", statistics.Status).Int64("nodes", statistics.Nodes).
			Float64("seconds", statistics.TotalSeconds).Msg("episode ended")
	}
	return &pb.SessionResponse{Result: &pb.SessionResponse_Transition{Transition: &pb.Transition{
		Decision: t.Decision, ActionSet: reinterpret[byte](t.Actions), Data: data, Statistics: statistics,
	}}}, nil
}

func (e *episode) query(ctx context.Context, request *pb.Query) (*pb.SessionResponse, error) {
	if e.env == nil {
		return nil, env.ErrNoDecision
	}
	p, err := e.plan(request)
	if err != nil {
		return nil, err
	}
	observations, err := e.observe(ctx, p)
	if err != nil {
		return nil, err
	}
	data := &pb.Data{Observations: observations, Rewards: e.totals(p)}
	return &pb.SessionResponse{Result: &pb.SessionResponse_Data{Data: data}}, nil
}

func (e *episode) describe(request *pb.Describe) *pb.SessionResponse {
	d := &pb.Description{Statistics: e.statistics()}
	if request.Names {
		for j := range e.model.NumCols() {
			d.Names = append(d.Names, wireText(e.model.ColName(j)))
		}
	}
	if request.Solution && e.env != nil {
		if x := e.env.Solution(); x != nil {
			d.Solution = append([]byte{}, reinterpret[byte](x)...) // never nil, even without columns
		}
	}
	return &pb.SessionResponse{Result: &pb.SessionResponse_Description{Description: d}}
}

func (e *episode) statistics() *pb.Statistics {
	if e.env == nil {
		worst := e.model.Sense.Sign() * math.Inf(1)
		return &pb.Statistics{Status: solver.Unsolved.String(), PrimalBound: worst, DualBound: -worst, Gap: math.Inf(1)}
	}
	p := e.env.Progress()
	return &pb.Statistics{
		Status: p.Status.String(), PrimalBound: p.PrimalBound, DualBound: p.DualBound, Gap: p.Gap,
		Nodes: p.Nodes, OpenNodes: p.OpenNodes, Depth: int64(p.Depth),
		LpIterations: p.LPIterations, StrongIterations: p.StrongIterations, Lps: p.LPs,
		Solutions: p.Solutions, Restarts: p.Restarts, Work: p.Work,
		SolverSeconds: p.Time.Seconds(), TotalSeconds: p.Elapsed.Seconds(), MemoryBytes: p.Memory,
	}
}
