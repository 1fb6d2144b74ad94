package kernel

import "golang.org/x/sys/cpu"

// supported lists the sets that this processor runs, best first.
func supported() []set {
	all := []set{{"avx512", tileAVX512, gatherAVX512}, {"avx2", tileAVX2, gatherAVX2}, portable}
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return all[2:]
	case !cpu.X86.HasAVX512F:
		return all[1:]
	}
	return all
}

func tileAVX2(dst []float32, dstStride int, src []float32, srcStride int, weights []Vector, floor float32)
func gatherAVX2(dst, own, slope *Vector, sent []Vector, index []int32, value []float32)

func tileAVX512(dst []float32, dstStride int, src []float32, srcStride int, weights []Vector, floor float32)
func gatherAVX512(dst, own, slope *Vector, sent []Vector, index []int32, value []float32)
