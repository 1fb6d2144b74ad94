// Command goparts times a step of each environment, each observation and a fork in Go, and prints JSON lines for
// bench/report.py. bench/parts.py does the same from Python, and docs/benchmarks.md gives the method.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"os"
	"time"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/instance"
	"github.com/branchwork/branchwork/internal/wire"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver/model"
)

// A measurement takes at least one sample, and ends at these limits.
const (
	maxSamples = 50
	maxTime    = 500 * time.Millisecond
)

var ctx = context.Background()

func main() {
	flag.Parse()
	switch workload := flag.Arg(0); workload {
	case "parts":
		timeParts("Go", generate("setcover", nil, 0))
		timeParts("Go, tenfold", generate("setcover", map[string]any{"n_rows": 5000}, 0))
	case "fork":
		for _, family := range instance.Families() {
			timeFork(family)
		}
		weighForks()
	case "nodes":
		timeNodeSelection()
	case "overhead":
		timeSetCoverSteps()
	default:
		log.Fatalf("the workloads are parts, fork, nodes and overhead, not %q", workload)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func report(workload, group, side string, value float64) {
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{
		"workload": workload, "group": group, "file": "generated", "side": side, "value": value,
	}))
}

func generate(family string, options map[string]any, index uint64) *model.Model {
	f := must(instance.New(family))
	check(f.Params.SetAll(options))
	return must(f.Instance(1, index))
}

// samples averages the durations of calls.
type samples struct {
	count int
	sum   time.Duration
}

func (s *samples) time(call func()) {
	began := time.Now()
	call()
	s.count, s.sum = s.count+1, s.sum+time.Since(began)
}

func (s *samples) full() bool    { return s.count >= maxSamples || s.sum >= maxTime }
func (s *samples) mean() float64 { return s.sum.Seconds() / float64(s.count) }

// firstAction is the first entry of the action set, if there is one.
func firstAction(t env.Transition) env.Action {
	if len(t.Actions) == 0 {
		return env.Default()
	}
	return env.Pick(t.Actions[0])
}

// protocol gives an environment the parameters of the benchmarks, and a node limit for those that solve within a step.
func protocol(config *env.Config, nodes int) {
	check(config.Params.Table().SetAll(map[string]any{"separating/maxrounds": 0, "presolving/maxrestarts": 0, "limits/nodes": nodes}))
}

// timeParts times each observation in the first environment where it is available.
func timeParts(side string, m *model.Model) {
	timed := map[string]bool{}
	for _, d := range env.AllDynamics() {
		wire.OptionsOf(d).Reset()
		e := env.New(d)
		protocol(&e.Config, maxSamples)
		first := must(e.Reset(ctx, m))
		if first.Done {
			continue
		}
		for _, o := range observation.All() {
			if wire.OptionsOf(o).Reset(); !timed[observation.Name(o)] {
				timed[observation.Name(o)] = timeObservation(side, e, first, o)
			}
		}
		var steps samples
		for t := first; !t.Done && !steps.full(); {
			steps.time(func() { t = must(e.Step(ctx, firstAction(t))) })
		}
		report("parts", "step: "+d.Name(), side, steps.mean())
	}
}

// timeObservation leaves out the first extraction, which computes what is static, unless there is no other.
func timeObservation(side string, parent *env.Environment, t env.Transition, o observation.Extractor) (available bool) {
	e := parent.Clone()
	var first, later samples
	var err error
	if first.time(func() { err = e.Observe(ctx, o) }); errors.Is(err, observation.ErrUnavailable) {
		return false
	}
	check(err)
	for began := time.Now(); !first.full() && !later.full() && time.Since(began) < maxTime; {
		if t = must(e.Step(ctx, firstAction(t))); t.Done {
			break
		}
		later.time(func() { check(e.Observe(ctx, o)) })
	}
	if later.count == 0 {
		later = first
	}
	report("parts", "observation: "+observation.Name(o), side, later.mean())
	return true
}
