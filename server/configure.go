package server

import (
	"cmp"
	"context"
	"errors"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/wire"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver"
)

func (e *episode) configure(ctx context.Context, request *pb.Configure) (*pb.SessionResponse, error) {
	values := wire.DecodeSettings(request.Params)
	if (e.env != nil || e.saved != nil) && (len(request.StartSolution) > 0 || request.Presolve) {
		return nil, refuse(pb.ErrorCode_ERROR_CODE_WRONG_STATE, "a start solution and presolve must come before the solve")
	}
	if e.saved != nil && len(values) > 0 {
		return nil, refuse(pb.ErrorCode_ERROR_CODE_WRONG_STATE, "a saved episode starts under its own parameters")
	}
	config, presolved := e.config, e.presolved
	table := config.Params.Table()
	err := errors.Join(
		table.SetAll(values),
		e.setPoint(&config.StartSolution, request.StartSolution, "start solution"),
		e.setPoint(&config.Optimum, request.Optimum, "known optimum"),
	)
	for _, name := range request.Get {
		_, unknown := table.Get(name)
		err = errors.Join(err, unknown)
	}
	if err == nil && request.Presolve {
		presolved, err = env.Presolved(ctx, e.model, config.Params)
	}
	running := e.env != nil && e.env.Progress().Status == solver.Unsolved
	if err == nil && running && len(values) > 0 {
		err = e.env.SetParams(values)
	}
	if err != nil {
		return nil, err
	}
	if e.config, e.presolved = config, presolved; e.env != nil {
		e.env.Config, e.setSinceEnd = config, e.setSinceEnd || !running && len(values) > 0
	}
	if request.Name != nil {
		renamed := *e.model
		renamed.Name, e.model = *request.Name, &renamed
	}
	return &pb.SessionResponse{Result: &pb.SessionResponse_Params{Params: e.report(request)}}, nil
}

// report has the parameters that the request asks for: those in force. Otherwise it has those that were set.
func (e *episode) report(request *pb.Configure) *pb.Settings {
	params := e.config.Params
	table := params.Table()
	if (request.List || len(request.Get) > 0) && e.env != nil && !e.setSinceEnd {
		params = e.env.CurrentParams()
	}
	values := wire.Values(table, request.List)
	for _, name := range request.Get {
		values[name], _ = table.Get(name) // configure has checked the name
	}
	return cmp.Or(wire.EncodeSettings(values), new(pb.Settings))
}

func (e *episode) setPoint(field *[]float64, x []float64, role string) error {
	if len(x) == 0 {
		return nil
	}
	if err := e.model.Check(x); err != nil {
		return refuse(pb.ErrorCode_ERROR_CODE_INVALID_PARAMETER, "the %s is refused: %v", role, err)
	}
	*field = x
	return nil
}
