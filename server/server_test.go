package server

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/access"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/internal/wire"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type client struct {
	t      *testing.T
	stream pb.SolverService_SessionClient
	sent   uint64
}

// fixture is a server on loopback that ends with the test, or with stop.
type fixture struct {
	*Server
	t       *testing.T
	address string
	stop    context.CancelFunc
	// wait returns once Serve has.
	wait func() error
}

func start(t *testing.T, options Options) *fixture {
	t.Helper()
	s := New(options)
	listener, err := s.Listen("127.0.0.1:0")
	testenv.Must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- s.Serve(ctx, listener) }()
	f := &fixture{s, t, Address(listener), stop, sync.OnceValue(func() error { return <-done })}
	t.Cleanup(func() { testenv.Must(t, f.wait()) })
	return f
}

func (f *fixture) dial() *grpc.ClientConn {
	f.t.Helper()
	connection, err := grpc.NewClient(f.address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	testenv.Must(f.t, err)
	f.t.Cleanup(func() { testenv.Must(f.t, connection.Close()) })
	return connection
}

func withToken(ctx context.Context, token string) context.Context {
	return metadata.AppendToOutgoingContext(ctx, access.TokenHeader, access.Bearer+token)
}

// open begins a session on a connection of its own.
func (f *fixture) open(ctx context.Context) *client {
	f.t.Helper()
	stream, err := pb.NewSolverServiceClient(f.dial()).Session(withToken(ctx, f.Token()))
	testenv.Must(f.t, err)
	return &client{t: f.t, stream: stream}
}

// serve starts a server with default options, and returns a way to open sessions.
func serve(t *testing.T) func(context.Context) *client { return start(t, Options{}).open }

// eventually waits for a condition, with a patience that only a fault exhausts.
func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !condition(); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("it never came true that %s", what)
		}
	}
}

// request wraps an operation's message in the field that has its type.
func request(episode uint64, operation proto.Message) *pb.SessionRequest {
	r := &pb.SessionRequest{Episode: episode}
	fields := r.ProtoReflect().Descriptor().Fields()
	for k := range fields.Len() {
		if field := fields.Get(k); operation != nil && field.Message() == operation.ProtoReflect().Descriptor() {
			proto.Merge(r.ProtoReflect().Mutable(field).Message().Interface(), operation)
		}
	}
	return r
}

func (c *client) send(episode uint64, operation proto.Message) uint64 {
	c.t.Helper()
	c.sent++
	r := request(episode, operation)
	r.Id = c.sent
	testenv.Must(c.t, c.stream.Send(r))
	return r.Id
}

func (c *client) receive() *pb.SessionResponse {
	c.t.Helper()
	response, err := c.stream.Recv()
	testenv.Must(c.t, err)
	return response
}

// expect sends a request and checks its error code, which is UNSPECIFIED for success.
func (c *client) expect(code pb.ErrorCode, episode uint64, operation proto.Message) *pb.SessionResponse {
	c.t.Helper()
	id, response := c.send(episode, operation), c.receive()
	if response.Id != id || response.GetError().GetCode() != code {
		c.t.Fatalf("request %d, a %T, got response %d with error %v; want %v", id, operation, response.Id, response.GetError(), code)
	}
	return response
}

func (c *client) call(episode uint64, operation proto.Message) *pb.SessionResponse {
	c.t.Helper()
	return c.expect(pb.ErrorCode_ERROR_CODE_UNSPECIFIED, episode, operation)
}

func loadFile(name string, content []byte) *pb.Load {
	return &pb.Load{Source: &pb.Load_File{File: &pb.File{Name: name, Content: content}}}
}

func load(tb testing.TB, m *model.Model) *pb.Load {
	tb.Helper()
	content, err := modelfile.Encode("model.mps", m)
	testenv.Must(tb, err)
	return loadFile("model.mps", content)
}

// loadEndless loads a model that no test waits for.
func loadEndless(t *testing.T) *pb.Load {
	t.Helper()
	return load(t, testenv.Generate(t, "indset", testenv.Settings{"n_nodes": 3000, "affinity": 8}))
}

func functions(names ...string) (list []*pb.Function) {
	for _, name := range names {
		list = append(list, &pb.Function{Name: name})
	}
	return list
}

func integers(values map[string]int64) *pb.Settings {
	settings := &pb.Settings{Values: map[string]*pb.Value{}}
	for name, value := range values {
		settings.Values[name] = &pb.Value{Kind: &pb.Value_Integer{Integer: value}}
	}
	return settings
}

func branching(seed uint64) *pb.Start {
	return &pb.Start{Seed: seed, Decisions: functions("branch"), Declared: &pb.Query{
		Observations: functions("NodeBipartite"), Rewards: functions("Work"),
	}}
}

func pick(index int64) *pb.Step { return &pb.Step{Action: &pb.Action{Indices: []int64{index}}} }

func TestStepsCarryOnlyChanges(t *testing.T) {
	c, m := serve(t)(t.Context()), testenv.Auction(t)
	local := env.New(&env.Branching{})
	local.Seed(5)
	want, err := local.Reset(t.Context(), m)
	testenv.Must(t, err)
	c.call(1, load(t, m))
	got := c.call(1, branching(5)).GetTransition()
	firstSize := proto.Size(got)

	step, size := 0, 0
	for ; step < 40 && !want.Done; step++ {
		if !slices.Equal(wire.Elements[int64](got.ActionSet), want.Actions) || got.Data.Rewards[0] != float64(local.Progress().Work) {
			t.Fatalf("step %d differs: %v", step, got.Statistics)
		}
		got = c.call(1, pick(want.Actions[0])).GetTransition()
		size += proto.Size(got)
		want, err = local.Step(t.Context(), env.Pick(want.Actions[0]))
		testenv.Must(t, err)
	}
	if step < 10 || size/step > firstSize/2 {
		t.Errorf("%d steps took %d bytes, after a first transition of %d", step, size, firstSize)
	}
}

func TestRefusedRequestsChangeNothing(t *testing.T) {
	c, auction := serve(t)(t.Context()), load(t, testenv.Auction(t))
	const (
		invalid      = pb.ErrorCode_ERROR_CODE_INVALID_REQUEST
		unknown      = pb.ErrorCode_ERROR_CODE_UNKNOWN_EPISODE
		badModel     = pb.ErrorCode_ERROR_CODE_INVALID_MODEL
		badParameter = pb.ErrorCode_ERROR_CODE_INVALID_PARAMETER
		wrongState   = pb.ErrorCode_ERROR_CODE_WRONG_STATE
	)
	c.call(2, auction)
	c.call(2, branching(0))
	want := c.call(2, &pb.Step{}).GetTransition()

	c.expect(unknown, 1, &pb.Step{})
	c.expect(invalid, 1, &pb.Load{})
	c.expect(badModel, 1, loadFile("model.mps", []byte("\xff\xfe is no section\n")))
	c.expect(badModel, 1, loadFile("model.txt", nil))
	c.expect(badParameter, 1, &pb.Load{Source: &pb.Load_Generated{Generated: &pb.Generated{Family: "sudoku"}}})
	c.call(1, auction)
	c.expect(invalid, 1, auction)
	c.expect(invalid, 1, nil)
	c.expect(invalid, 1, &pb.Copy{Into: 2})
	c.expect(badModel, 1, &pb.Export{Name: "model.txt"})
	c.expect(wrongState, 1, &pb.Step{})
	c.expect(wrongState, 1, &pb.Query{Rewards: functions("Work")})
	c.expect(badParameter, 1, &pb.Configure{Params: integers(map[string]int64{"limits/nodes": 1, "no/such": 1})})
	c.expect(invalid, 1, &pb.Start{Decisions: functions("dance")})
	c.expect(badParameter, 1, &pb.Start{Decisions: []*pb.Function{{Name: "branch", Options: integers(map[string]int64{"speed": 1})}}})
	c.expect(invalid, 1, &pb.Start{Declared: &pb.Query{Rewards: functions("Fame")}})
	c.call(1, branching(0))
	c.expect(wrongState, 1, branching(0))
	c.expect(wrongState, 1, &pb.Configure{Presolve: true})
	c.expect(invalid, 1, &pb.Query{Observations: functions("Horoscope")})
	c.expect(invalid, 1, &pb.Query{Observations: functions("NodeBipartite", "NodeBipartite"), Resend: true})
	c.expect(pb.ErrorCode_ERROR_CODE_ILLEGAL_ACTION, 1, pick(-1))

	if got := c.call(1, &pb.Step{}).GetTransition(); !proto.Equal(got.Data, want.Data) || got.Decision != "branch" {
		t.Errorf("the step gives %v, want %v", got.Statistics, want.Statistics)
	}
	c.call(1, &pb.Close{})
	c.expect(unknown, 1, &pb.Describe{})
}

func TestSessionsCannotSeeEachOthersEpisodes(t *testing.T) {
	open := serve(t)
	open(t.Context()).call(1, load(t, testenv.Auction(t)))
	open(t.Context()).expect(pb.ErrorCode_ERROR_CODE_UNKNOWN_EPISODE, 1, &pb.Describe{})
}

func TestCancelOvertakesWhileOtherEpisodesGoOn(t *testing.T) {
	c := serve(t)(t.Context())
	c.call(1, loadEndless(t))
	solve := c.send(1, &pb.Start{})
	c.call(2, load(t, testenv.Auction(t)))
	c.call(2, branching(0))
	c.send(1, &pb.Cancel{})
	for range 2 {
		if r := c.receive(); r.Id == solve && r.GetTransition().GetStatistics().GetStatus() != "interrupted" {
			t.Errorf("the cancelled solve gives %v", r)
		}
	}
	c.expect(pb.ErrorCode_ERROR_CODE_WRONG_STATE, 1, &pb.Step{})
	if got := c.call(2, &pb.Step{}).GetTransition(); got.Decision != "branch" {
		t.Errorf("the other episode gives %v", got.Statistics)
	}
}

// Serve waits for its sessions, so the test ends only if the abandoned solve stops.
func TestAVanishedClientStopsItsSolve(t *testing.T) {
	open := serve(t)
	ctx, vanish := context.WithCancel(t.Context())
	c := open(ctx)
	c.call(1, loadEndless(t))
	c.send(1, &pb.Start{})
	c.call(2, &pb.Cancel{})
	vanish()
	open(t.Context()).call(1, load(t, testenv.Auction(t)))
}

func TestPipelinedRequestsAreAnsweredInOrder(t *testing.T) {
	c := serve(t)(t.Context())
	for _, operation := range []proto.Message{load(t, testenv.Auction(t)), branching(0), &pb.Step{}, &pb.Step{}, &pb.Close{}} {
		c.send(1, operation)
	}
	testenv.Must(t, c.stream.CloseSend())
	for id := range c.sent {
		if r := c.receive(); r.Id != id+1 || r.GetError() != nil {
			t.Fatalf("response %d answers request %d, with error %v", id+1, r.Id, r.GetError())
		}
	}
	if _, err := c.stream.Recv(); !errors.Is(err, io.EOF) {
		t.Errorf("the stream ends with %v", err)
	}
}

func TestAPanicEndsOnlyItsEpisode(t *testing.T) {
	s := New(Options{}).newSession(nil, zerolog.Nop())
	broken := *testenv.Auction(t)
	broken.Lower = nil
	sick, healthy := &mailbox{episode: newEpisode(&broken, s.log)}, &mailbox{episode: newEpisode(testenv.Auction(t), s.log)}
	respond := func(box *mailbox, operation proto.Message) *pb.SessionResponse {
		return s.respond(job{ctx: t.Context(), request: request(1, operation)}, box)
	}
	respond(healthy, branching(0))
	if got := respond(sick, branching(0)).GetError(); got.GetCode() != pb.ErrorCode_ERROR_CODE_FAILED {
		t.Errorf("the broken model gives %v", got)
	}
	if got := respond(sick, &pb.Step{}).GetError(); got.GetCode() != pb.ErrorCode_ERROR_CODE_WRONG_STATE {
		t.Errorf("a step after the panic gives %v", got)
	}
	if got := respond(healthy, &pb.Step{}); got.GetTransition().GetDecision() != "branch" {
		t.Errorf("the other episode gives %v", got.GetError())
	}
}
