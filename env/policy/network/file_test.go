package network

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/internal/testenv"
)

// fixture was written by the first version of the format. Every later version must open it.
const fixture = "testdata/version1.safetensors"

type entry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets []int  `json:"data_offsets"`
}

// contents is a safetensors file taken apart.
type contents struct {
	metadata map[string]string
	entries  map[string]*entry
	data     []byte
}

func readFixture(tb testing.TB) *contents {
	tb.Helper()
	content, err := os.ReadFile(fixture)
	testenv.Must(tb, err)
	end := 8 + binary.LittleEndian.Uint64(content)
	c := &contents{data: content[end:]}
	var header struct {
		Metadata map[string]string `json:"__metadata__"`
	}
	testenv.Must(tb, errors.Join(json.Unmarshal(content[8:end], &header), json.Unmarshal(content[8:end], &c.entries)))
	c.metadata = header.Metadata
	delete(c.entries, metadataKey)
	return c
}

func (c *contents) encode(tb testing.TB) []byte {
	tb.Helper()
	all := map[string]any{metadataKey: c.metadata}
	for name, e := range c.entries {
		all[name] = e
	}
	header, err := json.Marshal(all)
	testenv.Must(tb, err)
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, c.data)
}

// at is element k of a tensor.
func (c *contents) at(name string, k int) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(c.data[c.entries[name].Offsets[0]+4*k:])))
}

func (c *contents) fill(name string, value func() float64) {
	for at := c.entries[name].Offsets[0]; at < c.entries[name].Offsets[1]; at += 4 {
		binary.LittleEndian.PutUint32(c.data[at:], math.Float32bits(float32(value())))
	}
}

// randomContents gives every weight, bias and normalisation a value that matters.
func randomContents(tb testing.TB, r *rand.Rand) *contents {
	tb.Helper()
	c := readFixture(tb)
	for _, name := range slices.Sorted(maps.Keys(c.entries)) {
		c.fill(name, func() float64 {
			if strings.HasSuffix(name, ".scale") {
				return 0.2 + r.Float64()
			}
			return r.NormFloat64() / 7
		})
	}
	return c
}

func TestBadFilesAreRefusedWithTheReason(t *testing.T) {
	good := readFixture(t).encode(t)
	changed := func(change func(*contents)) []byte {
		c := readFixture(t)
		change(c)
		return c.encode(t)
	}
	for reason, content := range map[string][]byte{
		"not a safetensors file": []byte("NAME model\nROWS\n"),
		"inside its header":      good[:100],
		"beyond the end":         good[:len(good)-1],
		"header is damaged":      slices.Concat(good[:9], []byte("}"), good[10:]),
		"larger than":            append(slices.Clone(good), make([]byte, MaxFileSize)...),
		"branchwork-policy":      changed(func(c *contents) { c.metadata = nil }),
		`version "2"`:            changed(func(c *contents) { c.metadata["version"] = "2" }),
		"head.bias is missing":   changed(func(c *contents) { delete(c.entries, "head.bias") }),
		`"extra" is no part`:     changed(func(c *contents) { c.entries["extra"] = c.entries["head.bias"] }),
		`type "F16"`:             changed(func(c *contents) { c.entries["head.bias"].Type = "F16" }),
		"shape [32 128], not":    changed(func(c *contents) { c.entries["head.weight"].Shape = []int{32, 128} }),
		"do not fit":             changed(func(c *contents) { slices.Reverse(c.entries["head.bias"].Offsets) }),
		"damaged description":    changed(func(c *contents) { c.entries["head.bias"].Offsets = []int{-256, 0} }),
		"not finite":             changed(func(c *contents) { c.fill("edges.scale", math.NaN) }),
	} {
		path := filepath.Join(t.TempDir(), "bad.safetensors")
		testenv.Must(t, os.WriteFile(path, content, 0o600))
		if _, err := Read(path); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), reason) || !strings.Contains(err.Error(), path) {
			t.Errorf("want the path and %q, got %v", reason, err)
		}
	}
}

func TestDamagedHeadersNeverPanic(t *testing.T) {
	r, c := rand.New(rand.NewPCG(1, 1)), readFixture(t)
	good := c.encode(t)
	for range 200 {
		content := slices.Clone(good)
		content[r.IntN(len(good)-len(c.data))] = `0189-,"[{e`[r.IntN(10)]
		if n, err := Parse(content); (n == nil) != errors.Is(err, ErrInvalid) {
			t.Fatalf("network %v with error %v", n != nil, err)
		}
	}
}
