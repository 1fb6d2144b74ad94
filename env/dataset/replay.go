package dataset

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/branchwork/branchwork/env/policy"
	"github.com/branchwork/branchwork/solver"
)

// ReplayOptions say how to replay.
type ReplayOptions struct {
	// Workers is how many shards are replayed at once. 0 means one for each core.
	Workers int
	// Folder, unless it is empty, is where the instance files are now.
	Folder string
	// Progress is told the number of episodes checked. Calls do not overlap.
	Progress func(episodes int64)
}

// Replay takes every episode's stored actions again, and compares what happens with the dump, bit for bit. It computes
// the observations, the rewards and a built-in expert's scores anew, unless an outside agent recorded its own.
func (d *Dump) Replay(ctx context.Context, options ReplayOptions) error {
	if err := d.requireSolver(d.Dir, "replay"); err != nil {
		return err
	}
	specs, err := stripSpecs(d.Arrays)
	if err != nil {
		return fmt.Errorf("%w: %s: %w", ErrDamaged, filepath.Join(d.Dir, manifestName), err)
	}
	r := &replayer{Dump: d, specs: specs, folder: d.Folder, progress: options.Progress}
	if !filepath.IsAbs(r.folder) {
		r.folder = filepath.Join(d.Dir, r.folder)
	}
	r.folder = cmp.Or(options.Folder, r.folder)
	if expert := d.Arguments.Expert; expert.Name != "" && expert.SHA256 == "" {
		if r.expert, err = policy.New(expert.Name); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workerCount(options.Workers))
	for _, shard := range d.Shards {
		group.Go(func() error { return r.shard(ctx, shard) })
	}
	return group.Wait()
}

type replayer struct {
	*Dump
	specs  []stripSpec
	folder string
	expert policy.Policy // nil unless it is built in

	mutex    sync.Mutex
	checked  int64
	progress func(int64)
}

// nextSample reads a shard's samples in turn.
type nextSample func() (*sample, error, bool)

func (r *replayer) shard(ctx context.Context, shard Shard) error {
	next, stop := iter.Pull2(readTable(filepath.Join(r.Dir, shard.SamplesFile.Name), sampleColumns(r.specs)))
	defer stop()
	for episode, err := range r.episodes(shard) {
		if err != nil {
			return err
		}
		if err := r.episode(ctx, episode, next); err != nil {
			return fmt.Errorf("%s: episode %d, on %s: %w", shard.EpisodesFile.Name, episode.Index, episode.Instance, err)
		}
		r.mutex.Lock()
		if r.checked++; r.progress != nil {
			r.progress(r.checked)
		}
		r.mutex.Unlock()
	}
	return nil
}

// rerun is one episode under replay.
type rerun struct {
	changes []change // those still to come
	*run
	*Episode
	recorded bool
	expert   policy.Agent
	differ   *differ
	steps    int64
}

func (r *replayer) episode(ctx context.Context, episode *Episode, next nextSample) error {
	partial := cutOff(r.Arguments, episode)
	if partial && len(episode.Answers) == 0 {
		return nil
	}
	again, err := r.start(ctx, episode)
	if err != nil {
		return err
	}
	for range episode.Samples {
		s, err, more := next()
		if !more || err == nil && (s.Episode != episode.Index || s.Step < again.steps || s.Step >= int64(len(episode.Answers))) {
			err = fmt.Errorf("%w: the samples are not those of the episode", ErrDamaged)
		}
		if err == nil {
			err = again.advance(ctx, s.Step)
		}
		if err == nil {
			err = again.check(ctx, s)
		}
		if err != nil {
			return err
		}
	}
	if partial {
		return again.advance(ctx, int64(len(episode.Answers))-1)
	}
	if err := again.advance(ctx, int64(len(episode.Answers))); err != nil {
		return err
	}
	return again.checkOutcome()
}

func (r *replayer) start(ctx context.Context, episode *Episode) (*rerun, error) {
	var from origin
	arguments := r.Arguments
	err := json.Unmarshal([]byte(episode.Origin), &from)
	if arguments.Recorded {
		arguments.Params = nil
		err = errors.Join(err, json.Unmarshal([]byte(episode.Params), &arguments.Params))
		// The stored actions say how far the episode came in its time.
		delete(arguments.Params, "limits/time")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	again := &rerun{Episode: episode, changes: from.Changes, recorded: arguments.Recorded, differ: newDiffer(r.specs)}
	if r.expert != nil {
		again.expert = r.expert(0)
	}
	again.run, err = startRun(ctx, arguments, from, r.folder, episode.Seed)
	return again, err
}

// cutOff says that a clock or the agent ended a recorded episode inside its last step, which thus cannot be repeated.
func cutOff(a Arguments, episode *Episode) bool {
	return a.Recorded && (episode.Status == solver.TimeLimit.String() || episode.Status == solver.Interrupted.String())
}

// advance takes the stored actions before the given step.
func (r *rerun) advance(ctx context.Context, until int64) error {
	for ; r.steps < until; r.steps++ {
		action, err := decodeAction(r.Answers[r.steps])
		if err = errors.Join(err, r.changeParams()); err == nil {
			err = r.step(ctx, action)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return fmt.Errorf("%w at step %d: %w", ErrDiverged, r.steps, err)
		}
	}
	return nil
}

// changeParams repeats what the agent set before its next action, except for a time limit.
func (r *rerun) changeParams() error {
	for ; len(r.changes) > 0 && r.changes[0].Step == r.steps; r.changes = r.changes[1:] {
		values := map[string]any{}
		for name, text := range r.changes[0].Params {
			values[name] = text
		}
		delete(values, "limits/time")
		if err := r.env.SetParams(values); err != nil {
			return err
		}
	}
	return nil
}

// check compares the pending decision with its sample, and takes the step.
func (r *rerun) check(ctx context.Context, s *sample) error {
	differs := func(what string) error { return fmt.Errorf("%w at step %d, in %s", ErrDiverged, s.Step, what) }
	if r.now.Decision != s.Decision || !slices.Equal(r.now.Actions, s.ActionSet) {
		return differs("the action set")
	}
	if s.Answer != r.Answers[s.Step] {
		return differs("the action")
	}
	if r.recorded {
		return nil
	}
	_, whole, err := r.observe(ctx)
	if err != nil {
		return err
	}
	if len(whole) != len(r.differ.specs) {
		return differs("the observation")
	}
	base, strips := r.differ.diff(s.Decision, whole)
	for k := range strips {
		if base != s.Base || !strips[k].equal(s.Strips[k]) {
			return differs(r.differ.specs[k].name)
		}
	}
	if s.Expert && r.expert != nil {
		choice, err := r.expert.Act(ctx, r.env, r.now)
		if err != nil {
			return err
		}
		if !slices.EqualFunc(choice.Scores, s.Scores, sameNumber) {
			return differs("the expert's scores")
		}
	}
	if err := r.advance(ctx, s.Step+1); err != nil {
		return err
	}
	if !sameNumber(r.now.Reward, s.Reward) || r.now.Done != s.Done {
		return differs("the reward or the end")
	}
	return nil
}

func (r *rerun) checkOutcome() error {
	got, want := r.outcome(), r.Outcome
	if r.recorded || sameNumber(got.Return, want.Return) {
		got.Return, want.Return = 0, 0
	}
	if got != want {
		return fmt.Errorf("%w at the end: %+v, and the dump has %+v", ErrDiverged, r.outcome(), r.Outcome)
	}
	return nil
}

// sameNumber is equality, with NaN equal to itself. Parts do not keep the sign of a zero.
func sameNumber(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
