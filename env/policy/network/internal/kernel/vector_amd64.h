// The kernels, written once for registers V0 to V15 of BYTES bytes. portable.go is their specification.
// Each makes several passes over the 256 bytes of a Vector, with the pass's offset in AX.

#define VECTOR 256

// ITEM adds an item's input, times the weights in V12 and V13, to its two sums.
#define ITEM(input, low, high) VBROADCASTSS input, V14; VFMADD231PS V12, V14, low; VFMADD231PS V13, V14, high

// STORE writes an item's two sums, raised to the floor in V12, and moves to the next item.
#define STORE(low, high) \
	VMAXPS V12, low, low; VMAXPS V12, high, high; VMOVUPS low, (DI); VMOVUPS high, BYTES(DI); ADDQ R8, DI

// Twelve sums, two for each of the six items, keep two multipliers busy.
TEXT TILE(SB), NOSPLIT, $0-92
	MOVQ dstStride+24(FP), R8
	MOVQ srcStride+56(FP), DX
	SHLQ $2, R8
	SHLQ $2, DX
	XORL AX, AX
pass:
	MOVQ    src+32(FP), SI
	LEAQ    (SI)(DX*2), R9
	ADDQ    DX, R9
	MOVQ    weights+64(FP), BX
	ADDQ    AX, BX
	MOVQ    rows+72(FP), CX
	DECQ    CX
	VMOVUPS (BX), V0
	VMOVUPS BYTES(BX), V1
	VMOVAPS V0, V2
	VMOVAPS V1, V3
	VMOVAPS V0, V4
	VMOVAPS V1, V5
	VMOVAPS V0, V6
	VMOVAPS V1, V7
	VMOVAPS V0, V8
	VMOVAPS V1, V9
	VMOVAPS V0, V10
	VMOVAPS V1, V11
input:
	ADDQ    $VECTOR, BX
	VMOVUPS (BX), V12
	VMOVUPS BYTES(BX), V13
	ITEM((SI), V0, V1)
	ITEM((SI)(DX*1), V2, V3)
	ITEM((SI)(DX*2), V4, V5)
	ITEM((R9), V6, V7)
	ITEM((R9)(DX*1), V8, V9)
	ITEM((R9)(DX*2), V10, V11)
	ADDQ    $4, SI
	ADDQ    $4, R9
	DECQ    CX
	JNE     input

	VBROADCASTSS floor+88(FP), V12
	MOVQ dst+0(FP), DI
	ADDQ AX, DI
	STORE(V0, V1)
	STORE(V2, V3)
	STORE(V4, V5)
	STORE(V6, V7)
	STORE(V8, V9)
	STORE(V10, V11)
	ADDQ $(2*BYTES), AX
	CMPQ AX, $VECTOR
	JLT  pass
	VZEROUPPER
	RET

// PART loads the k-th register of the pass from own and from slope, and clears its sum.
#define PART(k, sum, own, slope) \
	VMOVAPS V12, sum; VMOVUPS (k*BYTES)(R8)(AX*1), own; VMOVUPS (k*BYTES)(R9)(AX*1), slope

// MESSAGE adds the k-th register of one edge's message to its sum. The sender is at DX and the edge's value in V13.
#define MESSAGE(k, sum, own, slope) \
	VADDPS (k*BYTES)(SI)(DX*1), own, V14; VFMADD231PS slope, V13, V14; VMAXPS V12, V14, V14; VADDPS V14, sum, sum

TEXT GATHER(SB), NOSPLIT, $0-96
	MOVQ   dst+0(FP), DI
	MOVQ   own+8(FP), R8
	MOVQ   slope+16(FP), R9
	MOVQ   sent+24(FP), SI
	MOVQ   index+48(FP), R10
	MOVQ   edges+56(FP), CX
	MOVQ   value+72(FP), R11
	VXORPS X12, X12, X12
	XORL   AX, AX
pass:
	PART(0, V0, V4, V8)
	PART(1, V1, V5, V9)
	PART(2, V2, V6, V10)
	PART(3, V3, V7, V11)
	XORL BX, BX
	JMP  test
edge:
	MOVL         (R10)(BX*4), DX
	SHLQ         $8, DX
	VBROADCASTSS (R11)(BX*4), V13
	MESSAGE(0, V0, V4, V8)
	MESSAGE(1, V1, V5, V9)
	MESSAGE(2, V2, V6, V10)
	MESSAGE(3, V3, V7, V11)
	INCQ         BX
test:
	CMPQ BX, CX
	JLT  edge

	VMOVUPS V0, (0*BYTES)(DI)(AX*1)
	VMOVUPS V1, (1*BYTES)(DI)(AX*1)
	VMOVUPS V2, (2*BYTES)(DI)(AX*1)
	VMOVUPS V3, (3*BYTES)(DI)(AX*1)
	ADDQ    $(4*BYTES), SI
	ADDQ    $(4*BYTES), AX
	CMPQ    AX, $VECTOR
	JLT     pass
	VZEROUPPER
	RET
