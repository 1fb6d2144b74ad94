package server

import (
	"context"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/proto"

	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/observation"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
)

func TestAPanicCarriesItsReplay(t *testing.T) {
	s, box := New(Options{}).newSession(nil, zerolog.Nop()), new(mailbox)
	respond := func(operation proto.Message) *pb.SessionResponse {
		return s.respond(job{ctx: t.Context(), request: request(7, operation)}, box)
	}
	for _, operation := range append(tiny(t), branching(3), &pb.Step{}) {
		respond(operation)
	}
	var want int64
	box.episode.eachStep.feeds[0].extractor = observation.Query(func(state observation.State) error {
		want = state.Solver.Stats().Work
		panic("a planted fault")
	})
	fault := respond(&pb.Step{}).GetError()
	if fault.GetCode() != pb.ErrorCode_ERROR_CODE_FAILED || !strings.Contains(fault.Message, "a planted fault") || len(fault.Replay) != 4 {
		t.Fatalf("the step gives %v", fault)
	}

	c := serve(t)(t.Context())
	var last *pb.SessionResponse
	for _, r := range fault.Replay[:3] {
		testenv.Must(t, c.stream.Send(r))
		last = c.receive()
	}
	if got := last.GetTransition(); got.GetDecision() != "branch" || got.Resumed || got.Statistics.Work != want {
		t.Errorf("the replay arrives at %v with %v, and the fault was at work %d", got.GetStatistics(), last.GetError(), want)
	}
}

func (f *fixture) empty() bool {
	return f.sessions.used.Load() == 0 && f.episodes.used.Load() == 0 && f.running.Load() == 0
}

func TestADepartedClientLeavesNothing(t *testing.T) {
	f := start(t, Options{Workers: 1})
	ctx, leave := context.WithCancel(t.Context())
	c := f.open(ctx)
	c.begin(0)
	c.call(1, loadEndless(t))
	c.call(1, &pb.Copy{Into: 2})
	c.send(1, &pb.Start{})
	c.send(2, &pb.Start{})
	eventually(t, "a solve holds the worker", f.busy)
	left := time.Now()
	leave()
	eventually(t, "its episodes are freed", f.empty)
	t.Logf("freed after %v", time.Since(left))
	if f.busy() {
		t.Error("the worker was not given back")
	}
}

// cable passes one connection on to the server, and returns its own address. After pull it passes nothing, and closes
// nothing.
func (f *fixture) cable() (address string, pull func()) {
	f.t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(f.t, err)
	far, err := net.Dial("tcp", f.address)
	testenv.Must(f.t, err)
	var copies sync.WaitGroup
	copies.Go(func() {
		if near, err := listener.Accept(); err == nil {
			copies.Go(func() { _, _ = io.Copy(far, near) })
			_, _ = io.Copy(near, far)
			<-f.t.Context().Done()
			_ = near.Close()
		}
	})
	f.t.Cleanup(func() {
		_, _ = listener.Close(), far.Close()
		copies.Wait()
	})
	return listener.Addr().String(), func() { testenv.Must(f.t, far.SetDeadline(time.Now())) }
}

func TestKeepalivesTellASilentClientFromAThinkingOne(t *testing.T) {
	f := start(t, Options{Keepalive: time.Second})
	thinking := f.open(t.Context())
	thinking.begin(1)
	var pull func()
	f.address, pull = f.cable()
	f.open(t.Context()).begin(1)
	pull()
	eventually(t, "the silent client is dropped", func() bool { return f.episodes.used.Load() < 2 })
	thinking.call(1, &pb.Step{})
}

func TestDrainingFinishesEpisodesAndBeginsNone(t *testing.T) {
	f := start(t, Options{Drain: time.Hour})
	c := f.open(t.Context())
	c.begin(1)
	f.stop()
	checks := grpc_health_v1.NewHealthClient(f.dial())
	eventually(t, "health says so", func() bool {
		state, _ := checks.Check(withToken(t.Context(), f.Token()), &grpc_health_v1.HealthCheckRequest{})
		return state.GetStatus() == grpc_health_v1.HealthCheckResponse_NOT_SERVING
	})
	c.expect(pb.ErrorCode_ERROR_CODE_DRAINING, 2, tiny(t)[0])
	if _, err := f.open(t.Context()).stream.Recv(); err == nil || !strings.Contains(err.Error(), "shutting down") {
		t.Errorf("a new session gives %v", err)
	}
	time.Sleep(2 * quietTime)
	if got := c.call(1, &pb.Step{Finish: true}).GetTransition().Statistics; got.Status != "optimal" {
		t.Errorf("the running episode gives %v", got)
	}
	testenv.Must(t, f.wait())
}

func TestDrainingHasAnEnd(t *testing.T) {
	f := start(t, Options{Drain: time.Millisecond, Workers: 1})
	c := f.open(t.Context())
	c.call(1, loadEndless(t))
	c.send(1, &pb.Start{})
	eventually(t, "the solve holds the worker", f.busy)
	f.stop()
	testenv.Must(t, f.wait())
	if !f.empty() {
		t.Error("episodes are left")
	}
}
