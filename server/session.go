package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"

	"github.com/rs/zerolog"

	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
)

// session routes one stream's requests to their episodes. An episode has a goroutine only while it has requests.
type session struct {
	stream  pb.SolverService_SessionServer
	log     zerolog.Logger
	workers sync.WaitGroup
	sending sync.Mutex

	mu        sync.Mutex // guards the map, and each mailbox except its episode
	mailboxes map[uint64]*mailbox
}

// mailbox orders the requests that name one episode. It exists while it holds requests or an episode.
type mailbox struct {
	episode *episode // nil before Load and after Close; only the worker touches it

	queue []job
	busy  bool
	// ctx is given to new requests. Cancel ends it and makes another.
	ctx    context.Context
	cancel context.CancelFunc
}

type job struct {
	ctx     context.Context
	request *pb.SessionRequest
}

func newSession(stream pb.SolverService_SessionServer, log zerolog.Logger) *session {
	return &session{stream: stream, log: log, mailboxes: map[uint64]*mailbox{}}
}

// run serves the stream. If the client only stops sending, its requests are still answered; if it goes away, the
// stream's context interrupts them.
func (s *session) run() error {
	defer s.workers.Wait()
	for {
		request, err := s.stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if request.GetCancel() != nil {
			s.interrupt(request.Episode)
			s.send(request, &pb.SessionResponse{})
		} else {
			s.enqueue(request)
		}
	}
}

func (s *session) interrupt(id uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if box := s.mailboxes[id]; box != nil {
		box.cancel()
		box.ctx, box.cancel = context.WithCancel(s.stream.Context())
	}
}

func (s *session) enqueue(request *pb.SessionRequest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	box := s.mailboxes[request.Episode]
	if box == nil {
		box = s.open(request.Episode, nil)
	}
	box.queue = append(box.queue, job{box.ctx, request})
	if !box.busy {
		box.busy = true
		s.workers.Go(func() {
			for j, ok := s.next(request.Episode); ok; j, ok = s.next(request.Episode) {
				s.send(j.request, s.respond(j, box))
			}
		})
	}
}

// open makes a mailbox. The caller holds s.mu.
func (s *session) open(id uint64, e *episode) *mailbox {
	box := &mailbox{episode: e}
	box.ctx, box.cancel = context.WithCancel(s.stream.Context())
	s.mailboxes[id] = box
	return box
}

// next takes the worker's next job, or retires the worker.
func (s *session) next(id uint64) (job, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	box := s.mailboxes[id]
	if len(box.queue) > 0 {
		j := box.queue[0]
		box.queue = box.queue[1:]
		return j, true
	}
	box.queue, box.busy = nil, false
	if box.episode == nil {
		box.cancel()
		delete(s.mailboxes, id)
	}
	return job{}, false
}

// adopt gives a copied episode its number.
func (s *session) adopt(id uint64, e *episode) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mailboxes[id] != nil {
		return episodeExists(id)
	}
	e.log = s.episodeLog(id)
	s.open(id, e)
	return nil
}

func (s *session) episodeLog(id uint64) zerolog.Logger {
	return s.log.With().Uint64("episode", id).Logger()
}

func (s *session) send(request *pb.SessionRequest, response *pb.SessionResponse) {
	response.Id = request.Id
	s.sending.Lock()
	defer s.sending.Unlock()
	if err := s.stream.Send(response); err != nil {
		// A failed Send ends the stream, and with it the session.
		s.log.Debug().Err(err).Msg("response not sent")
	}
}

// respond runs a request. A failure, even a panic, ends only the request's own episode.
func (s *session) respond(j job, box *mailbox) (response *pb.SessionResponse) {
	fail := func(err error) *pb.SessionResponse {
		encoded := wireError(err)
		if encoded.Code == pb.ErrorCode_ERROR_CODE_FAILED {
			s.log.Error().Uint64("episode", j.request.Episode).Err(err).Msg("episode failed")
			if box.episode != nil {
				box.episode.fail()
			}
		}
		return &pb.SessionResponse{Result: &pb.SessionResponse_Error{Error: encoded}}
	}
	defer func() {
		if fault := recover(); fault != nil {
			s.log.Error().Uint64("episode", j.request.Episode).Bytes("stack", debug.Stack()).Msg("panic")
			response = fail(fmt.Errorf("internal error: %v", fault))
		}
	}()
	response, err := s.perform(j, box)
	if err != nil {
		return fail(err)
	}
	return response
}

func (s *session) perform(j job, box *mailbox) (*pb.SessionResponse, error) {
	id, e := j.request.Episode, box.episode
	if load := j.request.GetLoad(); load != nil {
		if e != nil {
			return nil, episodeExists(id)
		}
		loaded, warnings, err := loadEpisode(load, s.episodeLog(id))
		if err == nil && load.Changes != nil {
			loaded, err = loaded.changed(load.Changes)
		}
		if err != nil {
			return nil, err
		}
		box.episode = loaded
		return loaded.summary(warnings...), nil
	}
	if e == nil {
		return nil, refuse(pb.ErrorCode_ERROR_CODE_UNKNOWN_EPISODE, "there is no episode %d", id)
	}
	switch op := j.request.Operation.(type) {
	case *pb.SessionRequest_Copy:
		return s.copy(e, op.Copy)
	case *pb.SessionRequest_Configure:
		return e.configure(j.ctx, op.Configure)
	case *pb.SessionRequest_SolveLp:
		return e.solveLP(j.ctx, op.SolveLp.Kind)
	case *pb.SessionRequest_Start:
		return e.start(j.ctx, op.Start)
	case *pb.SessionRequest_Step:
		return e.step(j.ctx, op.Step)
	case *pb.SessionRequest_Query:
		return e.query(j.ctx, op.Query)
	case *pb.SessionRequest_Describe:
		return e.describe(j.ctx, op.Describe)
	case *pb.SessionRequest_Save:
		return e.save(j.ctx)
	case *pb.SessionRequest_Export:
		return exportModel(e.model, op.Export.Name)
	case *pb.SessionRequest_Close:
		box.episode = nil
		return &pb.SessionResponse{}, nil
	}
	return nil, refuse(pb.ErrorCode_ERROR_CODE_INVALID_REQUEST, "the request has no operation that this server knows")
}

func (s *session) copy(e *episode, request *pb.Copy) (*pb.SessionResponse, error) {
	if request.Changes == nil {
		return e.summary(), s.adopt(request.Into, e.copy(request.Fork))
	}
	if request.Fork {
		return nil, refuse(pb.ErrorCode_ERROR_CODE_INVALID_REQUEST, "a fork cannot change the model")
	}
	c, err := e.changed(request.Changes)
	if err != nil {
		return nil, err
	}
	return c.summary(), s.adopt(request.Into, c)
}

func episodeExists(id uint64) error {
	return refuse(pb.ErrorCode_ERROR_CODE_INVALID_REQUEST, "episode %d already exists", id)
}
