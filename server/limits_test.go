package server

import (
	"bytes"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	remote "github.com/branchwork/branchwork/clients/go"
	"github.com/branchwork/branchwork/internal/limit"
	"github.com/branchwork/branchwork/internal/testenv"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver/model"
)

// begin takes a tiny episode to its first branching.
func (c *client) begin(episode uint64) {
	c.t.Helper()
	for _, operation := range tiny(c.t) {
		c.call(episode, operation)
	}
	if t := c.call(episode, branching(0)).GetTransition(); t.Decision == "" {
		c.t.Fatalf("no branching: %v", t.Statistics)
	}
}

func (c *client) exceeds(name string, episode uint64, operation proto.Message) {
	c.t.Helper()
	if got := c.expect(pb.ErrorCode_ERROR_CODE_LIMIT_EXCEEDED, episode, operation).GetError().Message; !strings.Contains(got, name+" limit") {
		c.t.Errorf("%q does not name the limit on %s", got, name)
	}
}

// lowered changes a limit for one test.
func lowered(t *testing.T, l *limit.Limit, most int64) {
	t.Helper()
	before := l.Most
	l.Most = most
	t.Cleanup(func() { l.Most = before })
}

func TestEpisodesAndSessionsAreCounted(t *testing.T) {
	f := start(t, Options{Limits: Limits{Sessions: 2, SessionEpisodes: 2, Episodes: 3}})
	a, b, small := f.open(t.Context()), f.open(t.Context()), tiny(t)[0]
	a.begin(1)
	a.expect(pb.ErrorCode_ERROR_CODE_INVALID_REQUEST, 1, &pb.Copy{Into: 1})
	a.expect(pb.ErrorCode_ERROR_CODE_INVALID_MODEL, 2, loadFile("empty.lp", nil))
	a.call(1, &pb.Copy{Into: 2, Fork: true})
	a.exceeds("episodes per session", 1, &pb.Copy{Into: 3, Fork: true})
	a.exceeds("episodes per session", 3, small)
	b.call(1, small)
	b.exceeds("episodes in all", 2, small)
	if _, err := f.open(t.Context()).stream.Recv(); err == nil || !strings.Contains(err.Error(), "sessions limit") {
		t.Errorf("a third session gives %v", err)
	}
	a.call(2, &pb.Close{})
	b.call(2, small)
	a.call(1, &pb.Step{})
}

func TestMemoryEndsOnlyItsEpisode(t *testing.T) {
	c := start(t, Options{Limits: Limits{EpisodeMegabytes: 1}}).open(t.Context())
	c.begin(1)
	c.call(2, loadEndless(t))
	c.call(2, &pb.Configure{Params: integers(map[string]int64{"limits/memory": 1 << 20})})
	if got := c.call(2, &pb.Start{}).GetTransition().Statistics; got.Status != "memory_limit" {
		t.Errorf("the large episode gives %v", got)
	}
	if got := c.call(1, &pb.Step{Finish: true}).GetTransition().Statistics; got.Status != "optimal" {
		t.Errorf("the small episode gives %v", got)
	}
}

func TestAFullServerTakesNoEpisode(t *testing.T) {
	ballast := make([]byte, 4*megabyte)
	runtime.GC()
	start(t, Options{Limits: Limits{Megabytes: 2}}).open(t.Context()).exceeds("memory in all", 1, tiny(t)[0])
	runtime.KeepAlive(ballast)
}

func TestInputLimitsAreNamed(t *testing.T) {
	lowered(t, &limit.Columns, 45)
	lowered(t, &feedLimit, 1)
	c := serve(t)(t.Context())
	c.exceeds("line length", 1, loadFile("m.mps", bytes.Repeat([]byte("x"), 2<<20)))
	c.exceeds("generator size", 1, &pb.Load{Source: &pb.Load_Generated{Generated: &pb.Generated{
		Family: "cauctions", Options: integers(map[string]int64{"n_items": 1e4, "n_bids": 10}),
	}}})
	wide := make([]float64, 46)
	c.exceeds("model size", 1, &pb.Load{Source: &pb.Load_Problem{Problem: &pb.Problem{Cost: wide, Lower: wide, Upper: wide, Types: make([]byte, 46)}}})
	c.begin(1)
	c.exceeds("observations per episode", 1, &pb.Query{Observations: functions("Pseudocosts")})
	c.call(1, &pb.Step{})
}

func TestOversizedMessages(t *testing.T) {
	anonymous(t)
	lowered(t, &limit.MessageSize, 1<<20)
	lowered(t, &limit.DecodedSize, 1<<20)
	f := start(t, Options{})
	bystander := f.open(t.Context())
	bystander.begin(1)

	hollow := new(pb.Query)
	hollow.ProtoReflect().SetUnknown(bytes.Repeat(protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), nil), 10_000))
	for want, operation := range map[string]proto.Message{"larger than max": loadFile("m.lp", make([]byte, 1<<20)), "decoded size limit": hollow} {
		c := f.open(t.Context())
		_ = c.stream.Send(request(1, operation)) // Recv reports the refusal
		if _, err := c.stream.Recv(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	bystander.call(1, &pb.Step{})

	session, err := remote.Dial(t.Context(), f.address, remote.WithToken(f.Token()))
	testenv.Must(t, err)
	defer session.Close()
	e := session.New()
	if _, err := e.Reset(t.Context(), &model.Model{Cost: make([]float64, 1<<17)}); !errors.Is(err, remote.ErrLimit) || !strings.Contains(err.Error(), "message size") {
		t.Errorf("the Go client gives %v", err)
	}
	_, err = e.Reset(t.Context(), testenv.Generate(t, "indset", testenv.Settings{"n_nodes": 10}))
	testenv.Must(t, err)
}

// With one worker, each of these ends only if the endless solve takes turns with it.
func TestALongSolveStarvesNobody(t *testing.T) {
	f := start(t, Options{Workers: 1})
	c := f.open(t.Context())
	c.call(1, loadEndless(t))
	c.send(1, &pb.Start{})
	eventually(t, "the solve holds the worker", f.busy)
	c.call(2, load(t, testenv.Auction(t)))
	if got := c.call(2, &pb.Start{}).GetTransition().Statistics; got.Status != "optimal" {
		t.Errorf("the shorter solve gives %v", got)
	}
}

func (f *fixture) busy() bool {
	free := f.workers.TryAcquire(1)
	if free {
		f.workers.Release(1)
	}
	return !free
}

func TestShortStepsNeedNoWorkerAndWaitingIsNotSolverTime(t *testing.T) {
	f := start(t, Options{Workers: 1})
	testenv.Must(t, f.workers.Acquire(t.Context(), 1))
	c := f.open(t.Context())
	c.call(1, loadEndless(t))
	c.send(1, &pb.Start{})
	c.begin(2)
	c.call(2, &pb.Step{})

	const wait = 0.5
	time.Sleep(wait * 2 * time.Second)
	c.send(1, &pb.Cancel{})
	for range 2 {
		if got := c.receive().GetTransition().GetStatistics(); got != nil && (got.Status != "interrupted" || got.Work > 4*headStart<<20 || got.SolverSeconds >= got.TotalSeconds-wait/10) {
			t.Errorf("the waiting solve gives %v", got)
		}
	}
}
