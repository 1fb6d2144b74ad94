package dataset

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/zstd"
)

// A part is one episode on its way from a worker to a shard: a compressed stream of entries. Parts wait on disk, so
// memory grows neither with an episode's samples nor with the lead that other workers have over a slow one, and a
// resumed run finds the episodes that were already played.

// entry is a sample or, last, the episode. The first sample comes with the arrays.
type entry struct {
	Arrays  []Array
	Sample  *sample
	Episode *Episode
}

// partWriter writes the part of one episode.
type partWriter struct {
	stream  *zstd.Encoder
	entries *gob.Encoder
	differ  *differ
	samples int64
}

func newPartWriter(w io.Writer) (*partWriter, error) {
	stream, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<19))
	return &partWriter{stream: stream, entries: gob.NewEncoder(stream)}, err
}

// add writes a sample whose observation is whole.
func (w *partWriter) add(s *sample, arrays []Array, whole []columns) error {
	e := entry{Sample: s}
	if w.samples++; w.samples == 1 {
		specs, err := stripSpecs(arrays)
		if err != nil {
			return err
		}
		e.Arrays, w.differ = arrays, newDiffer(specs)
	}
	s.Base, s.Strips = w.differ.diff(s.Decision, whole)
	return w.entries.Encode(e)
}

func (w *partWriter) finish(episode *Episode) error {
	episode.Samples = w.samples
	if err := w.entries.Encode(entry{Episode: episode}); err != nil {
		return err
	}
	return w.stream.Close()
}

// writeWhole gives path what write writes, whole or not at all. The unfinished file lies in scratch.
func writeWhole(path, scratch string, write func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(scratch), renameio.WithPermissions(0o666))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if err := write(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// readPart passes each sample's entry to visit, and returns the episode.
func readPart(path string, visit func(entry) error) (*Episode, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stream, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	for entries := gob.NewDecoder(stream); ; {
		var e entry
		err := entries.Decode(&e)
		switch {
		case err == nil && e.Episode != nil:
			_, err = io.Copy(io.Discard, stream) // reaches the checksum
			return e.Episode, err
		case err == nil && e.Sample == nil:
			err = errors.New("an entry is empty")
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %s: %w", ErrDamaged, path, err)
		}
		if err := visit(e); err != nil {
			return nil, err
		}
	}
}

func partPath(scratch string, episode int64) string {
	return filepath.Join(scratch, fmt.Sprintf("%d.part", episode))
}
