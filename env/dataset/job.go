package dataset

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/branchwork/branchwork/internal/limit"
	"github.com/branchwork/branchwork/solver"
)

// job is all that another machine needs to play one episode. It shares no files with this one.
type job struct {
	SolverVersion string
	Arguments     Arguments
	Episode       int64
	Origin        origin
	// Limit is the most samples that can be of use.
	Limit int64
	// These are the contents of the files, if there are any.
	Instance, Expert, Policy []byte
}

func (c *collector) job(index int64, from origin) ([]byte, error) {
	a := c.player.arguments
	j := job{SolverVersion: solver.Version, Arguments: a, Episode: index, Origin: from, Limit: c.missing.Load()}
	j.Arguments.Files = nil
	var err error
	load := func(file File, path string) (content []byte) {
		if err == nil && file.SHA256 != "" {
			if content, err = limit.ReadFile(path); err == nil && checksum(content) != file.SHA256 {
				err = fmt.Errorf("%w: %s has changed since the collection began", ErrDamaged, path)
			}
		}
		return content
	}
	j.Instance = load(from.File, filepath.Join(c.player.folder, from.File.Name))
	j.Expert, j.Policy = load(a.Expert, c.plan.Expert), load(a.Policy, c.plan.Policy)
	return []byte(asJSON(j)), err
}

// PlayJob plays the episode that Options.Remote was given, and writes its part.
func PlayJob(ctx context.Context, encoded []byte, part io.Writer) error {
	var j job
	if err := json.Unmarshal(encoded, &j); err != nil {
		return fmt.Errorf("not a job: %w", err)
	}
	if j.SolverVersion != solver.Version {
		return fmt.Errorf("%w: the collector has solver %s, and this worker has %s", ErrVersion, j.SolverVersion, solver.Version)
	}
	folder, err := os.MkdirTemp("", "branchwork-job")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	// store returns what names the file here, or the name of a built-in policy.
	store := func(file File, name string, content []byte) string {
		if err != nil || file.SHA256 == "" {
			return file.Name
		}
		path := filepath.Join(folder, filepath.Base(name))
		err = os.WriteFile(path, content, 0o600)
		return path
	}
	store(j.Origin.File, j.Origin.File.Name, j.Instance)
	expert, other := store(j.Arguments.Expert, "expert", j.Expert), store(j.Arguments.Policy, "policy", j.Policy)
	if err != nil {
		return err
	}
	mixture, err := j.Arguments.mixture(expert, other)
	if err != nil {
		return err
	}
	return player{j.Arguments, folder, mixture}.play(ctx, j.Episode, j.Origin, func(samples int64) bool { return samples >= j.Limit }, part)
}
