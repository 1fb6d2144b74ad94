package dataset

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/branchwork/branchwork/solver"
)

// Episode is a row of a shard's episodes file.
type Episode struct {
	Index int64
	// Instance names the model. Episodes on the same model have the same name.
	Instance string
	// Origin is the JSON of an origin, from which the model can be had again.
	Origin string
	Seed   uint64
	// Params is the JSON of a recorded episode's parameters, without those at their defaults.
	Params  string
	Samples int64
	// ResetReward is the reward for reaching the first decision.
	ResetReward float64
	Outcome
	// Answers is the JSON of every action, recorded as a sample or not.
	Answers []string
}

// Outcome is the state of an episode after some steps.
type Outcome struct {
	// Status is the solver's, which is "unsolved" if the episode was left before its end, or "error".
	Status                 string
	Nodes, Work            int64
	PrimalBound, DualBound float64
	// Return sums the rewards, that of the reset included.
	Return float64
}

func newOutcome(s solver.Stats, total float64) Outcome {
	return Outcome{s.Status.String(), s.Nodes, s.Work, s.PrimalBound, s.DualBound, total}
}

// errorStatus is that of an episode that ended in solver.ErrNumerics.
const errorStatus = "error"

// sample is a row of a shard's samples file: a decision, its answer and the reward that followed.
type sample struct {
	Episode, Step int64
	Decision      string
	Expert        bool
	ActionSet     []int64
	Scores        []float64
	// Action is the chosen entries of the action set, and Answer the JSON of the whole action.
	Action []int64
	Answer string
	Reward float64
	Done   bool
	// Base is how many rows back the sample is that the strips refer to.
	Base   int64
	Strips []strip
	// After is not stored. It lets the writer end the dump's last episode at this sample.
	After Outcome
}

func (s *sample) size() int {
	size := 8 * (len(s.ActionSet) + len(s.Scores))
	for _, strip := range s.Strips {
		for _, tail := range strip.Tails {
			size += len(tail)
		}
	}
	return size
}

var (
	int64Type   = arrow.PrimitiveTypes.Int64
	float64Type = arrow.PrimitiveTypes.Float64
	stringType  = arrow.BinaryTypes.String
	boolType    = arrow.FixedWidthTypes.Boolean
)

var episodeColumns = []column[Episode]{
	scalar("episode", int64Type, func(e *Episode) *int64 { return &e.Index }),
	scalar("instance", stringType, func(e *Episode) *string { return &e.Instance }),
	scalar("samples", int64Type, func(e *Episode) *int64 { return &e.Samples }),
	scalar("status", stringType, func(e *Episode) *string { return &e.Status }),
	scalar("nodes", int64Type, func(e *Episode) *int64 { return &e.Nodes }),
	scalar("work", int64Type, func(e *Episode) *int64 { return &e.Work }),
	scalar("primal_bound", float64Type, func(e *Episode) *float64 { return &e.PrimalBound }),
	scalar("dual_bound", float64Type, func(e *Episode) *float64 { return &e.DualBound }),
	scalar("reset_reward", float64Type, func(e *Episode) *float64 { return &e.ResetReward }),
	scalar("return", float64Type, func(e *Episode) *float64 { return &e.Return }),
	scalar("seed", arrow.PrimitiveTypes.Uint64, func(e *Episode) *uint64 { return &e.Seed }),
	scalar("origin", stringType, func(e *Episode) *string { return &e.Origin }),
	scalar("params", stringType, func(e *Episode) *string { return &e.Params }),
	list("answers", stringType, func(e *Episode) *[]string { return &e.Answers }),
}

func sampleColumns(specs []stripSpec) []column[sample] {
	all := []column[sample]{
		scalar("episode", int64Type, func(s *sample) *int64 { return &s.Episode }),
		scalar("step", int64Type, func(s *sample) *int64 { return &s.Step }),
		scalar("decision", stringType, func(s *sample) *string { return &s.Decision }),
		scalar("expert", boolType, func(s *sample) *bool { return &s.Expert }),
		list("action_set", int64Type, func(s *sample) *[]int64 { return &s.ActionSet }),
		list("scores", float64Type, func(s *sample) *[]float64 { return &s.Scores }),
		list("action", int64Type, func(s *sample) *[]int64 { return &s.Action }),
		scalar("answer", stringType, func(s *sample) *string { return &s.Answer }),
		scalar("reward", float64Type, func(s *sample) *float64 { return &s.Reward }),
		scalar("done", boolType, func(s *sample) *bool { return &s.Done }),
		scalar("base", int64Type, func(s *sample) *int64 { return &s.Base }),
	}
	for k, spec := range specs {
		at := func(s *sample) *strip {
			if s.Strips == nil {
				s.Strips = make([]strip, len(specs))
			}
			return &s.Strips[k]
		}
		all = append(all,
			list(spec.name+"/kept", arrow.PrimitiveTypes.Int32, func(s *sample) *[]int32 { return &at(s).Kept }),
			nested(spec.name, spec.element, func(s *sample) *[][]byte { return &at(s).Tails }))
	}
	return all
}
