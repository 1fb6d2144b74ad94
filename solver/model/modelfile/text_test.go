package modelfile

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestWordsMatchFields(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	const alphabet = "    \t\r!x\x7f\x80\xa0\xff"
	for range 5000 {
		buffer := make([]byte, rng.IntN(200))
		for k := range buffer {
			buffer[k] = alphabet[rng.IntN(len(alphabet))]
		}
		line := buffer[:rng.IntN(len(buffer)+1)]
		want := bytes.FieldsFunc(line, func(c rune) bool { return c <= ' ' })
		if got := appendWords(nil, line); !slices.EqualFunc(got, want, bytes.Equal) {
			t.Fatalf("%q: got %q", line, got)
		}
	}
}

func TestNumbersMatchStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		text := strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(16)-4), 'f', rng.IntN(16), 64)
		want, _ := strconv.ParseFloat(text, 64)
		if got, err := parseNumber([]byte(text)); err != nil || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-", ".", "1..", "1-", "--1", "1e", "1_0", "d"} {
		if got, err := parseNumber([]byte(text)); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestNameTableMatchesMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	var table nameTable
	ids := map[string]int32{}
	for range 20000 {
		name := strings.Repeat("n", rng.IntN(9)) + strconv.Itoa(rng.IntN(1000))
		want, known := ids[name]
		if got, found := table.find([]byte(name)); found != known || got != want {
			t.Fatalf("find(%s) = %d, %v", name, got, found)
		}
		if !known {
			ids[name] = int32(len(ids))
		}
		if got, added := table.intern([]byte(name)); added == known || got != ids[name] {
			t.Fatalf("intern(%s) = %d, %v", name, got, added)
		}
	}
}
