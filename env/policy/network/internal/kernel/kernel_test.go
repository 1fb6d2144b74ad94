package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func fill(r *rand.Rand, values []float32) []float32 {
	for k := range values {
		values[k] = float32(r.NormFloat64()) * float32(r.IntN(4)) // a quarter are zeros of either sign
	}
	return values
}

func randomVectors(r *rand.Rand, count int) []Vector {
	vectors := make([]Vector, count)
	for k := range vectors {
		fill(r, vectors[k][:])
	}
	return vectors
}

func sameBits(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}

func TestFMARoundsOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	exact := func(x float32) *big.Float { return new(big.Float).SetPrec(1000).SetFloat64(float64(x)) }
	doubleRoundings := 0
	for range 20000 {
		// The product misses half a unit in the last place of c by less than float64 can hold beside c.
		exponent := r.IntN(200) - 149
		c := float32(math.Ldexp(float64(r.IntN(1<<25)-1<<24), exponent))
		offset := float64(r.IntN(200)) / (1 << 23)
		a := float32(math.Ldexp(1+offset, exponent/2-1))
		b := float32(math.Ldexp(1-offset, exponent-exponent/2) * float64(1-2*r.IntN(2)))
		if r.IntN(4) == 0 {
			a, b, c = float32(r.NormFloat64()), float32(r.NormFloat64()), float32(r.NormFloat64())
		}
		sum := exact(a)
		want, _ := sum.Add(sum.Mul(sum, exact(b)), exact(c)).Float32()
		if got := fma(a, b, c); got != want {
			t.Fatalf("fma(%x, %x, %x) = %x, want %x", a, b, c, got, want)
		}
		if float32(math.FMA(float64(a), float64(b), float64(c))) != want {
			doubleRoundings++
		}
	}
	if doubleRoundings < 1000 {
		t.Errorf("only %d cases tell one rounding from two", doubleRoundings)
	}
}

func TestEverySetGivesThePortableBits(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, s := range supported() {
		for round := range 60 {
			weights, floor := randomVectors(r, 2+r.IntN(130)), []float32{0, float32(math.Inf(-1))}[round%2]
			srcStride, dstStride := len(weights)-1+r.IntN(5), Width+r.IntN(5)
			src, want := fill(r, make([]float32, Tile*srcStride)), fill(r, make([]float32, Tile*dstStride))
			src[0] = []float32{1, float32(math.Inf(1)), float32(math.NaN())}[round%3]
			got := slices.Clone(want)
			tile(want, dstStride, src, srcStride, weights, floor)
			if s.tile(got, dstStride, src, srcStride, weights, floor); !sameBits(got, want) {
				t.Fatalf("%s: tile differs in round %d", s.name, round)
			}

			v, index := randomVectors(r, 4), make([]int32, round)
			for k := range index {
				index[k] = r.Int32N(int32(len(weights)))
			}
			value := fill(r, make([]float32, round))
			gather(&v[0], &v[2], &v[3], weights, index, value)
			if s.gather(&v[1], &v[2], &v[3], weights, index, value); !sameBits(v[0][:], v[1][:]) {
				t.Fatalf("%s: gather differs in round %d", s.name, round)
			}
		}
	}
}
