package savefile_test

import (
	"bytes"
	"context"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/savefile"
	"github.com/branchwork/branchwork/internal/limit"
	"github.com/branchwork/branchwork/internal/testenv"
)

const magic = "branchwork episode\n"

// FuzzSavedEpisode wants no panic in reading a file, nor in playing on from what is accepted. It varies the message
// inside the compression, whose checksum would refuse nearly every change.
func FuzzSavedEpisode(f *testing.F) {
	m, _ := testenv.Knapsack(f, 0)
	for _, steps := range []int{0, 3, 1000} {
		e := joint()
		e.Params = testenv.Bare(f)
		message, err := new(limit.Inflater).Inflate(saveAfter(f, e, m, steps)[len(magic):], nil)
		testenv.Must(f, err)
		f.Add(message)
	}
	packer, err := gzip.NewWriterLevel(nil, gzip.NoCompression)
	testenv.Must(f, err)
	f.Fuzz(func(t *testing.T, message []byte) {
		_, _ = savefile.Decode(append([]byte(magic), message...))
		file := bytes.NewBufferString(magic)
		packer.Reset(file)
		_, err := packer.Write(message)
		testenv.Must(t, err)
		testenv.Must(t, packer.Close())
		saved, err := savefile.Decode(file.Bytes())
		if err != nil {
			return
		}
		ctx, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		e := joint()
		if transition, _, err := e.Restore(ctx, saved); err == nil && !transition.Done {
			_, _ = e.Step(ctx, env.Finish())
			save(t, e)
		}
	})
}
