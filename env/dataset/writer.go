package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/branchwork/branchwork/solver"
)

const (
	// scratchName is the folder inside a dump for all that is unfinished.
	scratchName = ".branchwork-pending"
	// A shard ends with the episode that brings it to this many samples.
	shardSamples = 1024
)

// writer joins parts into shards. A shard's files are renamed into place, then the manifest that lists them, and only
// then do its parts go. A kill at any point thus leaves a valid dump, and the means to go on.
type writer struct {
	dir, scratch string
	lock         *os.File // the directory; the kernel releases it however the process ends
	manifest     *Manifest

	open     Shard // counts the episodes since the manifest's last
	samples  *tableWriter[sample]
	episodes *tableWriter[Episode]
}

// openWriter locks a directory, and starts a dump there or takes up the one with the same arguments.
func openWriter(dir, folder string, arguments Arguments) (*writer, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	w := &writer{dir: dir, scratch: filepath.Join(dir, scratchName), lock: lock}
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		err = fmt.Errorf("%w: another process is writing to %s", ErrRefused, dir)
	}
	if err == nil {
		err = w.takeUp(folder, arguments)
	}
	if err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func (w *writer) takeUp(folder string, arguments Arguments) (err error) {
	if w.manifest, err = readManifest(w.dir); errors.Is(err, fs.ErrNotExist) {
		return w.begin(folder, arguments)
	} else if err != nil {
		return err
	}
	if err := w.manifest.requireSolver(w.dir, "resume"); err != nil {
		return err
	}
	if found := difference("", plain(w.manifest.Arguments), plain(arguments)); found != "" {
		return fmt.Errorf("%w: %s holds a dump with other arguments: %s", ErrRefused, w.dir, found)
	}
	if err := w.manifest.checkShards(w.dir); err != nil {
		return err
	}
	w.manifest.Folder = folder
	return w.sweep()
}

func (w *writer) begin(folder string, arguments Arguments) error {
	names, err := w.lock.Readdirnames(0)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(names, func(name string) bool { return name != scratchName }) {
		return fmt.Errorf("%w: %s is neither empty nor a dump", ErrRefused, w.dir)
	}
	// Parts without a manifest may be those of any arguments.
	if err := os.RemoveAll(w.scratch); err != nil {
		return err
	}
	w.manifest = &Manifest{
		Format: Format, SolverVersion: solver.Version, Arguments: arguments, Folder: folder, Arrays: []Array{}, Shards: []Shard{},
	}
	if err := os.Mkdir(w.scratch, 0o777); err != nil {
		return err
	}
	return w.saveManifest()
}

// sweep removes what a kill left half written.
func (w *writer) sweep() error {
	entries, err := os.ReadDir(w.scratch)
	if errors.Is(err, fs.ErrNotExist) {
		return os.Mkdir(w.scratch, 0o777)
	}
	for _, e := range entries {
		if filepath.Ext(e.Name()) != ".part" {
			err = errors.Join(err, os.Remove(filepath.Join(w.scratch, e.Name())))
		}
	}
	return err
}

func (w *writer) saveManifest() error {
	w.manifest.sum()
	err := writeWhole(filepath.Join(w.dir, manifestName), w.scratch, func(file io.Writer) error {
		encoder := json.NewEncoder(file)
		encoder.SetIndent("", " ")
		return encoder.Encode(w.manifest)
	})
	if err != nil {
		return err
	}
	return w.lock.Sync()
}

// nextEpisode is the index of the episode that join takes next.
func (w *writer) nextEpisode() int64 { return w.manifest.Episodes + w.open.Episodes }

func (w *writer) joinedSamples() int64 { return w.manifest.Samples + w.open.Samples }

// full says that the dump has the samples that were asked for.
func (w *writer) full() bool {
	return !w.manifest.Arguments.Recorded && w.joinedSamples() >= w.manifest.Arguments.Samples
}

// join appends the next episode from its part. If it holds the dump's last sample, it ends there, however far the worker
// went on.
func (w *writer) join() error {
	var last *sample
	before := w.open.Samples
	episode, err := readPart(partPath(w.scratch, w.nextEpisode()), func(e entry) error {
		if w.full() {
			return nil
		}
		if last == nil {
			if err := w.openSamples(e.Arrays); err != nil {
				return err
			}
		}
		last = e.Sample
		w.open.Samples++
		return w.samples.add(last, last.size())
	})
	if err != nil {
		return err
	}
	if w.full() {
		episode.Samples, episode.Outcome, episode.Answers = w.open.Samples-before, last.After, episode.Answers[:last.Step+1]
	}
	if w.episodes == nil {
		if w.episodes, err = createTable(filepath.Join(w.scratch, "episodes"), episodeColumns); err != nil {
			return err
		}
	}
	const answerBytes = 20
	if err := w.episodes.add(episode, answerBytes*len(episode.Answers)); err != nil {
		return err
	}
	if w.open.Episodes++; w.open.Samples < shardSamples && !w.full() {
		return nil
	}
	return w.commit(w.full())
}

// admits refuses arrays other than those of the samples so far.
func (w *writer) admits(arrays []Array) error {
	same := func(a, b Array) bool {
		return a.Name == b.Name && a.Kind == b.Kind && a.Type == b.Type && slices.Equal(a.Features, b.Features)
	}
	if w.joinedSamples() == 0 || slices.EqualFunc(w.manifest.Arrays, arrays, same) {
		return nil
	}
	found := difference("array", plain(w.manifest.Arrays), plain(arrays))
	return fmt.Errorf("%w: the samples in %s have other arrays: %s", ErrRefused, w.dir, found)
}

func (w *writer) openSamples(arrays []Array) error {
	if err := w.admits(arrays); err != nil {
		return err
	}
	w.manifest.Arrays = append([]Array{}, arrays...)
	if w.samples != nil {
		return nil
	}
	specs, err := stripSpecs(arrays)
	if err == nil {
		w.samples, err = createTable(filepath.Join(w.scratch, "samples"), sampleColumns(specs))
	}
	return err
}

// commit adds the open shard, if there is one, to the dump.
func (w *writer) commit(complete bool) error {
	first := w.manifest.Episodes
	if w.open.Episodes > 0 {
		if err := w.finishShard(); err != nil {
			return err
		}
	}
	w.manifest.Complete = complete
	if err := w.saveManifest(); err != nil {
		return err
	}
	for k := first; k < w.manifest.Episodes; k++ {
		if err := os.Remove(partPath(w.scratch, k)); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) finishShard() (err error) {
	path := func(kind string) string {
		return filepath.Join(w.dir, fmt.Sprintf("%s-%06d.arrow", kind, len(w.manifest.Shards)))
	}
	if err := w.openSamples(w.manifest.Arrays); err != nil {
		return err
	}
	if w.open.SamplesFile, err = w.samples.finish(path("samples")); err != nil {
		return err
	}
	if w.open.EpisodesFile, err = w.episodes.finish(path("episodes")); err != nil {
		return err
	}
	w.manifest.Shards = append(w.manifest.Shards, w.open)
	w.open, w.samples, w.episodes = Shard{}, nil, nil
	return w.lock.Sync()
}

// tidy removes the scratch folder of a complete dump.
func (w *writer) tidy() error { return os.RemoveAll(w.scratch) }

func (w *writer) close() {
	w.samples.abandon()
	w.episodes.abandon()
	_ = w.lock.Close()
}
