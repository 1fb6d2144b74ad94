package kernel

// portable is the specification of the other sets.
var portable = set{"portable", tile, gather}

func tile(dst []float32, dstStride int, src []float32, srcStride int, weights []Vector, floor float32) {
	for i := range Tile {
		sum := weights[0]
		for k, x := range src[i*srcStride:][:len(weights)-1] {
			row := &weights[1+k]
			for f := range sum {
				sum[f] = fma(x, row[f], sum[f])
			}
		}
		out := (*Vector)(dst[i*dstStride:])
		for f := range sum {
			out[f] = larger(sum[f], floor)
		}
	}
}

func gather(dst, own, slope *Vector, sent []Vector, index []int32, value []float32) {
	var sum Vector
	for k, j := range index {
		other, x := &sent[j], value[k]
		for f := range sum {
			sum[f] += larger(fma(x, slope[f], own[f]+other[f]), 0)
		}
	}
	*dst = sum
}

// larger is the processor's maximum: b when the two are equal or either is NaN.
func larger(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}
