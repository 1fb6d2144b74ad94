package server

import (
	"context"
	"runtime"
	"time"

	"github.com/branchwork/branchwork/solver"
)

// These are in polls, each about a millisecond of work.
const (
	// headStart is how long a request runs before it needs a worker. Most steps end sooner, and never wait.
	headStart = 8
	// timeSlice is how long it keeps a worker before it goes to the back of the queue.
	timeSlice = 8
)

// turn is one request's share of the machine. It implements env.Supervisor.
type turn struct {
	server  *Server
	ctx     context.Context
	polls   int
	working bool // it holds one of the server's workers
}

func (t *turn) Poll(stats solver.Stats) (verdict solver.Status, waited time.Duration) {
	if stats.Memory > t.server.options.Limits.EpisodeMegabytes*megabyte {
		return solver.MemoryLimit, 0
	}
	if t.polls++; t.polls < headStart {
		return solver.Unsolved, 0
	}
	began := time.Now()
	if (t.polls-headStart)%timeSlice != 0 {
		runtime.Gosched()
		return solver.Unsolved, time.Since(began)
	}
	t.end()
	if t.working = t.server.workers.Acquire(t.ctx, 1) == nil; !t.working {
		verdict = solver.Interrupted
	}
	return verdict, time.Since(began)
}

func (t *turn) end() {
	if t.working {
		t.server.workers.Release(1)
		t.working = false
	}
}
