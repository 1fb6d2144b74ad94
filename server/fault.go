package server

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/savefile"
	"github.com/branchwork/branchwork/internal/wire"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver"
)

// internalError begins the message of a panic.
const internalError = "internal error"

// respond runs a request. A failure, even a panic, ends only the request's own episode.
func (s *session) respond(j job, box *mailbox) (response *pb.SessionResponse) {
	t := &turn{server: s.server, ctx: j.ctx}
	defer t.end()
	defer func() {
		if fault := recover(); fault != nil {
			s.log.Error().Uint64("episode", j.request.Episode).Bytes("stack", debug.Stack()).Msg("panic")
			response = s.refusal(j.request, box, fmt.Errorf("%s in Branchwork %s: %v", internalError, solver.Version, fault))
		}
	}()
	response, err := s.perform(env.Supervised(j.ctx, t), j.request, box)
	if err != nil {
		return s.refusal(j.request, box, err)
	}
	return response
}

func (s *session) refusal(request *pb.SessionRequest, box *mailbox, err error) *pb.SessionResponse {
	encoded := wireError(err)
	switch encoded.Code {
	case pb.ErrorCode_ERROR_CODE_FAILED:
		s.log.Error().Uint64("episode", request.Episode).Str("operation", operationOf(request)).Err(err).Msg("episode failed")
		encoded.Replay = []*pb.SessionRequest{request}
		if e := box.episode; e != nil {
			encoded.Replay = e.replay(request)
			e.fail()
		}
	case pb.ErrorCode_ERROR_CODE_LIMIT_EXCEEDED:
		s.log.Warn().Uint64("episode", request.Episode).Err(err).Msg("request refused")
	}
	return &pb.SessionResponse{Result: &pb.SessionResponse_Error{Error: encoded}}
}

// replay lists requests that rebuild the episode and then repeat the failed one. If that was a step, its action is in
// the history already, and the Start fails in its place.
func (e *episode) replay(failed *pb.SessionRequest) (requests []*pb.SessionRequest) {
	defer func() {
		if fault := recover(); fault != nil {
			e.log.Error().Str("panic", fmt.Sprint(fault)).Msg("the episode is too damaged to be replayed")
		}
	}()
	history := e.saved
	if e.env != nil {
		history = cmp.Or(history, e.env.History())
	}
	load := &pb.Load{Source: &pb.Load_Problem{Problem: wire.EncodeModel(e.model)}}
	configure := &pb.Configure{Optimum: e.config.Optimum}
	if history == nil {
		configure.Params, configure.StartSolution = wire.EncodeSettings(wire.Values(e.config.Params.Table(), false)), e.config.StartSolution
	} else if content, err := savefile.Encode(history); err == nil {
		load.Source = &pb.Load_Saved{Saved: content}
	}
	requests = []*pb.SessionRequest{
		{Episode: failed.Episode, Operation: &pb.SessionRequest_Load{Load: load}},
		{Episode: failed.Episode, Operation: &pb.SessionRequest_Configure{Configure: configure}},
	}
	if e.started != nil && failed.GetStart() == nil {
		requests = append(requests, &pb.SessionRequest{Episode: failed.Episode, Operation: &pb.SessionRequest_Start{Start: e.started}})
	}
	return append(requests, failed)
}
