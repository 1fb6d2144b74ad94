package network

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/testenv"
)

// FuzzPolicyFile wants a file either refused as invalid, or able to rate a branching. It varies the header, its stated
// length and a piece of the weights, because changes to a whole file would nearly all fall among the weights.
func FuzzPolicyFile(f *testing.F) {
	valid, err := os.ReadFile(fixture)
	testenv.Must(f, err)
	end := 8 + binary.LittleEndian.Uint64(valid)
	f.Add(valid[8:end], int8(0), []byte{0xff, 0xff, 0x7f, 0x7f}, uint32(0))
	f.Add([]byte(`{"__metadata__":{"format":"branchwork-policy","version":"1"}}`), int8(0), []byte{}, uint32(400))

	e := env.New(&env.Branching{})
	e.Params = testenv.Bare(f)
	m, _ := testenv.Knapsack(f, 0)
	first, err := e.Reset(f.Context(), m)
	if err != nil || first.Done {
		f.Fatalf("no branching: %v", err)
	}
	f.Fuzz(func(t *testing.T, header []byte, excess int8, weights []byte, at uint32) {
		content := slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header)+int(excess))), header, valid[end:])
		data := content[8+len(header):]
		copy(data[int(at)%len(data):], weights)
		for _, file := range [][]byte{header, content} {
			if n, err := Parse(file); err == nil {
				testenv.Must(t, e.Observe(t.Context(), n.Scores()))
			} else if !errors.Is(err, ErrInvalid) {
				t.Errorf("the error is not marked: %v", err)
			}
		}
	})
}
