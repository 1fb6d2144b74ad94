package solver_test

import (
	"runtime"
	"testing"

	"github.com/branchwork/branchwork/internal/corpus"
	"github.com/branchwork/branchwork/solver"
)

// BenchmarkSolve also reports how closely the work clock follows time, and the time for each simplex iteration.
func BenchmarkSolve(b *testing.B) {
	for _, family := range []string{"setcover", "cauctions", "indset", "facilities"} {
		b.Run(family, func(b *testing.B) {
			m := corpus.Load(b, "families/"+family+"-3.mps.gz")
			var stats solver.Stats
			for b.Loop() {
				stats = play(b, solver.New(m, solver.DefaultParams(), 0), nil)
			}
			nanoseconds := float64(b.Elapsed().Nanoseconds()) / float64(b.N)
			b.ReportMetric(nanoseconds/float64(stats.Work), "ns/work")
			b.ReportMetric(nanoseconds/float64(stats.LPIterations+stats.StrongIterations), "ns/iteration")
		})
	}
}

// BenchmarkMillionOpenNodes reports the heap that a best-bound search holds, and the solver's own estimate of it.
func BenchmarkMillionOpenNodes(b *testing.B) {
	params := paramsWith(b, "nodeselection/rule", "bfs", "branching/rule", "random", "heuristics/effort", 0, "separating/maxrounds", 0)
	for b.Loop() {
		s := solver.New(packingModel(1, 8, 150, 120), params, 0)
		s.PauseAt(solver.NodeSelection)
		for decision, _ := s.Run(nil); decision != solver.Finished && s.Stats().OpenNodes < 1e6; decision, _ = s.Run(nil) {
			s.Default()
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(s.Stats().OpenNodes), "nodes")
		b.ReportMetric(float64(memory.HeapAlloc)/1e6, "live-MB")
		b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		b.ReportMetric(float64(s.Stats().Memory)/1e6, "estimated-MB")
	}
}
