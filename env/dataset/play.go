package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/policy"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver"
)

// run is an episode under way.
type run struct {
	*stage
	now    env.Transition
	total  float64 // of the rewards
	failed bool
}

func startRun(ctx context.Context, a Arguments, from origin, folder string, seed uint64) (*run, error) {
	m, err := from.load(folder)
	if err != nil {
		return nil, err
	}
	s, err := newStage(a)
	if err != nil {
		return nil, err
	}
	r := &run{stage: s}
	s.env.Seed(seed)
	s.env.StartSolution = from.Start
	t, err := s.env.Reset(ctx, m)
	return r, r.arrive(ctx, t, err)
}

func (r *run) step(ctx context.Context, action env.Action) error {
	t, err := r.env.Step(ctx, action)
	return r.arrive(ctx, t, err)
}

// arrive takes numerical trouble for the end of the episode: it would recur at every resumption.
func (r *run) arrive(ctx context.Context, t env.Transition, err error) error {
	r.now, r.total = t, r.total+t.Reward
	if r.failed = errors.Is(err, solver.ErrNumerics); err != nil && !r.failed {
		return err
	}
	return ctx.Err()
}

func (r *run) outcome() Outcome {
	o := newOutcome(r.env.Progress().Stats, r.total)
	if r.failed {
		o.Status = errorStatus
	}
	return o
}

// observe extracts all observations. With several, an array's name begins with its observation's.
func (r *run) observe(ctx context.Context) (arrays []Array, whole []columns, err error) {
	for k, extractor := range r.extractors {
		err := r.env.Observe(ctx, extractor)
		if err != nil && !errors.Is(err, observation.ErrUnavailable) {
			return nil, nil, err
		}
		prefix := ""
		if len(r.extractors) > 1 {
			prefix = r.observations[k].Name + "/"
		}
		described, strips := flatten(prefix, extractor)
		if err != nil {
			clear(strips)
		}
		arrays, whole = append(arrays, described...), append(whole, strips...)
	}
	return arrays, whole, nil
}

// player plays the episodes of a dump in this process.
type player struct {
	arguments Arguments
	folder    string
	policy    policy.Policy
}

// play writes an episode's part. It leaves the episode when enough, told the samples so far, says so.
func (p player) play(ctx context.Context, index int64, from origin, enough func(samples int64) bool, out io.Writer) error {
	episode := Episode{Index: index, Instance: from.name(), Origin: asJSON(from), Seed: p.arguments.episodeSeed(index)}
	r, err := startRun(ctx, p.arguments, from, p.folder, episode.Seed)
	if err != nil {
		return err
	}
	part, err := newPartWriter(out)
	if err != nil {
		return err
	}
	episode.ResetReward = r.now.Reward
	for agent := p.policy(episode.Seed); !r.now.Done; {
		before := part.samples
		if err := p.turn(ctx, r, agent, &episode, part); err != nil {
			return fmt.Errorf("episode %d, on %s: %w", index, episode.Instance, err)
		}
		if part.samples > before && (enough(part.samples) || part.samples == p.arguments.EpisodeSamples) {
			break
		}
	}
	episode.Outcome = r.outcome()
	return part.finish(&episode)
}

// turn takes one step, and writes it if it is a sample.
func (p player) turn(ctx context.Context, r *run, agent policy.Agent, episode *Episode, part *partWriter) error {
	choice, err := agent.Act(ctx, r.env, r.now)
	if err != nil {
		return err
	}
	step, answer := int64(len(episode.Answers)), encodeAction(choice.Action)
	episode.Answers = append(episode.Answers, answer)
	if !choice.Expert && !p.arguments.Transitions {
		return r.step(ctx, choice.Action)
	}
	s := &sample{
		Episode: episode.Index, Step: step, Decision: r.now.Decision, Expert: choice.Expert,
		ActionSet: append([]int64(nil), r.now.Actions...), Scores: choice.Scores, Action: choice.Action.Indices, Answer: answer,
	}
	arrays, whole, err := r.observe(ctx)
	if err != nil {
		return err
	}
	if err := r.step(ctx, choice.Action); err != nil {
		return err
	}
	s.Reward, s.Done, s.After = r.now.Reward, r.now.Done, r.outcome()
	return part.add(s, arrays, whole)
}
