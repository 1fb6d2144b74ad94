package server

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	remote "github.com/branchwork/branchwork/clients/go"
	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/observation"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

var (
	soakEpisodes = flag.Int("soak.episodes", 32, "episodes that the soak plays at a time")
	soakSteps    = flag.Int64("soak.steps", 2000, "steps that it takes")
)

const episodesPerClient = 8

// puzzle is a model and its optimum.
type puzzle struct {
	model   *model.Model
	optimum float64
}

type soak struct {
	*fixture
	puzzles []puzzle
	kinds   [][]env.Dynamics
	bare    solver.Params

	steps, finished, killed, refused atomic.Int64
}

// life is one client: it plays episodes side by side until one of them has it killed, or the soak is over.
func (s *soak) life(ctx context.Context, random *rand.Rand) {
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	session, err := remote.Dial(ctx, s.address, remote.WithToken(s.Token()))
	if err != nil {
		if ctx.Err() == nil {
			s.t.Error(err)
		}
		return
	}
	defer session.Close()
	var players sync.WaitGroup
	for range episodesPerClient {
		own := rand.New(rand.NewPCG(random.Uint64(), 0))
		players.Go(func() {
			for ctx.Err() == nil {
				if err := s.play(ctx, session, own, kill); err != nil && ctx.Err() == nil {
					s.t.Error(err)
					kill()
				}
			}
		})
	}
	players.Wait()
}

func (s *soak) play(ctx context.Context, session *remote.Session, random *rand.Rand, kill func()) error {
	p, kind := s.puzzles[random.IntN(len(s.puzzles))], s.kinds[random.IntN(len(s.kinds))]
	fresh := session.New(kind...)
	if random.IntN(4) > 0 {
		fresh.Params = s.bare
	}
	fresh.Declared = []observation.Extractor{new(observation.NodeBipartite)}
	var e env.Interface = fresh
	defer func() { e.Close() }()
	e.Seed(random.Uint64())
	t, err := e.Reset(ctx, p.model)
	for ; err == nil && !t.Done; s.steps.Add(1) {
		switch luck := random.IntN(500); {
		case luck == 0:
			s.killed.Add(1)
			time.AfterFunc(time.Duration(random.IntN(2000))*time.Microsecond, kill)
		case luck < 10:
			if _, err := e.Step(ctx, env.Pick(-5)); !errors.Is(err, solver.ErrIllegalAction) {
				return fmt.Errorf("an illegal action at %s gives: %w", t.Decision, err)
			}
			s.refused.Add(1)
		case luck < 15:
			fork, err := e.Fork(ctx)
			if err != nil {
				return err
			}
			e.Close()
			e = fork
		}
		t, err = e.Step(ctx, testenv.RandomAction(t, random))
	}
	if err != nil {
		return err
	}
	// The loop of Gomory cuts may end with a bound only.
	got := e.Progress()
	solved := got.Status == solver.Optimal && math.Abs(got.PrimalBound-p.optimum) < 1e-6
	if bounded := kind[0].Name() == "gomory" && got.DualBound > p.optimum-1e-6 && got.PrimalBound < p.optimum+1e-6; !solved && !bounded {
		return fmt.Errorf("%s ends with %+v, and the optimum is %g", kind[0].Name(), got.Stats, p.optimum)
	}
	s.finished.Add(1)
	return nil
}

// blunder is a client that sends requests in a random order, and leaves without the last responses.
func (s *soak) blunder(ctx context.Context, service pb.SolverServiceClient, operations []proto.Message, random *rand.Rand) {
	ctx, leave := context.WithCancel(withToken(ctx, s.Token()))
	defer leave()
	stream, err := service.Session(ctx)
	for k := 0; k < 100 && err == nil; k++ {
		if err = stream.Send(request(random.Uint64N(3), operations[random.IntN(len(operations))])); err == nil && k < 90 {
			var response *pb.SessionResponse
			if response, err = stream.Recv(); response.GetError().GetCode() == pb.ErrorCode_ERROR_CODE_FAILED {
				s.t.Error(response.GetError().Message)
			} else if response.GetError() != nil {
				s.refused.Add(1)
			}
		}
	}
}

func liveMegabytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / megabyte
}

// TestSoak is short by default, and `make soak` runs it in full. TestMain looks for goroutines that are left.
func TestSoak(t *testing.T) {
	anonymous(t)
	s, kinds := &soak{fixture: start(t, Options{}), bare: testenv.Bare(t)}, testenv.Environments()
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		s.kinds = append(s.kinds, kinds[name])
	}
	for seed := range uint64(64) {
		m, optimum := testenv.Knapsack(t, seed)
		s.puzzles = append(s.puzzles, puzzle{m, optimum})
	}
	operations := slices.Concat(append(fuzzSeeds(), tiny(t), []proto.Message{nil, &pb.Load{}, loadFile("m.mps", []byte("ROWS"))})...)
	service, idle := pb.NewSolverServiceClient(s.dial()), runtime.NumGoroutine()

	ctx, stop := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	for k := range *soakEpisodes/episodesPerClient + 1 {
		own := rand.New(rand.NewPCG(uint64(k), 3))
		clients.Go(func() {
			for ctx.Err() == nil {
				if k == 0 {
					s.blunder(ctx, service, operations, own)
				} else {
					s.life(ctx, own)
				}
			}
		})
	}
	const samples = 20
	var live []float64
	for k := range int64(samples) {
		for s.steps.Load() < *soakSteps*(k+1)/samples && !t.Failed() {
			time.Sleep(10 * time.Millisecond)
		}
		live = append(live, liveMegabytes())
		t.Logf("%d steps: %.1f MiB live, with the clients'", s.steps.Load(), live[k])
	}
	stop()
	clients.Wait()
	eventually(t, "the server holds nothing", s.empty)
	const ofAConnection = 8 // the blunderer's, which stays open
	eventually(t, "the goroutines have ended", func() bool { return runtime.NumGoroutine() <= idle+ofAConnection })

	t.Logf("%d steps, %d episodes finished, %d kills, %d requests refused", s.steps.Load(), s.finished.Load(), s.killed.Load(), s.refused.Load())
	// What the running episodes hold comes and goes, and a leak would raise even the least.
	if early, late := slices.Max(live[samples/4:samples/2]), slices.Min(live[samples*3/4:]); late > 1.2*early+4 {
		t.Errorf("live memory grew from %.0f to %.0f MiB", early, late)
	}
	if s.finished.Load() == 0 || s.killed.Load() == 0 || s.refused.Load() == 0 {
		t.Error("the soak missed part of its purpose")
	}
}
