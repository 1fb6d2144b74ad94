package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// ErrBarren ends a collection whose episodes end without a decision.
var ErrBarren = errors.New("the instances offer no decisions")

// Options say how to collect. None of them changes the content.
type Options struct {
	// Workers is how many episodes are played at once. 0 means one for each core.
	Workers int
	// Progress is told the number of samples played, first that of earlier runs. Calls do not overlap.
	Progress func(samples int64)
	// Remote, unless it is nil, plays the episodes elsewhere: it passes a job to PlayJob, and writes what that writes.
	Remote func(ctx context.Context, job []byte, part io.Writer) error
}

func workerCount(workers int) int {
	if workers > 0 {
		return workers
	}
	return runtime.GOMAXPROCS(0)
}

// Collect writes a dump of exactly plan.Samples samples to dir, or finishes the one that the same plan began there.
func Collect(ctx context.Context, dir string, plan Plan, options Options) (*Manifest, error) {
	arguments, folder, err := plan.resolve()
	if err != nil {
		return nil, err
	}
	mixture, err := arguments.mixture(plan.Expert, plan.Policy)
	if err != nil {
		return nil, err
	}
	c := &collector{Options: options, plan: plan, player: player{arguments, folder, mixture}, played: map[int64]played{}}
	c.Workers = workerCount(c.Workers)
	if _, err := os.Stat(filepath.Join(dir, manifestName)); err != nil {
		if err := c.checkFiles(ctx); err != nil {
			return nil, err
		}
	}
	if c.writer, err = openWriter(dir, folder, arguments); err != nil {
		return nil, err
	}
	defer c.writer.close()
	if err := c.run(ctx); err != nil {
		return nil, err
	}
	return c.writer.manifest, c.writer.tidy()
}

// collector hands episodes to workers and their parts, in order, to the writer.
type collector struct {
	Options
	plan   Plan
	player player
	writer *writer

	// played holds the episodes that wait for an earlier one, and ahead counts their samples.
	played map[int64]played
	ahead  int64
	// missing is the number of samples not yet joined, so no episode needs more.
	missing atomic.Int64
	// idle counts the latest episodes in a row without a decision.
	idle int64
}

type played struct {
	index, samples int64
	decided        bool
	err            error
}

// checkFiles finds a malformed instance before the dump's arguments are fixed, and not hours later.
func (c *collector) checkFiles(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(c.Workers, workerCount(0)))
	for _, file := range c.player.arguments.Files {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				_, err = origin{File: file}.load(c.player.folder)
			}
			return err
		})
	}
	return group.Wait()
}

func (c *collector) run(ctx context.Context) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	c.missing.Store(c.plan.Samples - c.writer.joinedSamples())
	results, running := make(chan played, c.Workers), 0
	for next := c.writer.nextEpisode(); ; running-- {
		if c.Progress != nil {
			c.Progress(min(c.writer.joinedSamples()+c.ahead, c.plan.Samples))
		}
		if c.writer.full() {
			return nil
		}
		// The episodes begun are consecutive, so they are enough once the finished ones among them are.
		for ; running < c.Workers && c.ahead < c.missing.Load(); next, running = next+1, running+1 {
			index := next
			workers.Go(func() { results <- c.obtain(ctx, index) })
		}
		if err := c.accept(<-results); err != nil {
			return err
		}
	}
}

// obtain finds an episode's part from an earlier run, or else has it played.
func (c *collector) obtain(ctx context.Context, index int64) played {
	path, skip := partPath(c.writer.scratch, index), func(entry) error { return nil }
	episode, err := readPart(path, skip)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) {
		if err = writeWhole(path, c.writer.scratch, func(part io.Writer) error { return c.play(ctx, index, part) }); err == nil {
			episode, err = readPart(path, skip)
		}
	}
	if err != nil {
		return played{err: err}
	}
	return played{index: index, samples: episode.Samples, decided: len(episode.Answers) > 0}
}

func (c *collector) play(ctx context.Context, index int64, part io.Writer) error {
	from := c.player.arguments.origin(index)
	if c.Remote == nil {
		return c.player.play(ctx, index, from, func(samples int64) bool { return samples >= c.missing.Load() }, part)
	}
	job, err := c.job(index, from)
	if err != nil {
		return err
	}
	return c.Remote(ctx, job, part)
}

// accept joins all episodes that no longer wait for an earlier one.
func (c *collector) accept(result played) error {
	if result.err != nil {
		return result.err
	}
	c.played[result.index], c.ahead = result, c.ahead+result.samples
	for !c.writer.full() {
		next, ready := c.played[c.writer.nextEpisode()]
		if !ready {
			break
		}
		if err := c.writer.join(); err != nil {
			return err
		}
		delete(c.played, next.index)
		c.ahead -= next.samples
		c.missing.Store(c.plan.Samples - c.writer.joinedSamples())
		if err := c.checkIdle(next); err != nil {
			return err
		}
	}
	return nil
}

// The collection gives up after this many episodes in a row without a decision.
const (
	idleOfFamily = 200
	idlePerFile  = 3
	idleOfFiles  = 20
)

// checkIdle gives up when episodes have long had no decision. The streak must also be longer than all that went before,
// so that bad luck does not end a long collection on instances that are mostly solved at reset.
func (c *collector) checkIdle(latest played) error {
	if c.idle++; latest.decided {
		c.idle = 0
	}
	patience := int64(idleOfFamily)
	if files := len(c.player.arguments.Files); files > 0 {
		patience = int64(max(idleOfFiles, idlePerFile*files))
	}
	if c.idle < patience || 2*c.idle <= latest.index {
		return nil
	}
	return fmt.Errorf("%w: %d episodes in a row ended at reset. Use harder instances, or looser limits", ErrBarren, c.idle)
}
