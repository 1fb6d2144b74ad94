// The sparse kernels are scalar, as hardware gathers are slower than loads, and both vector sets share them.

#include "textflag.h"

// UNPACK loads Start, Index and Value of the model.Matrix at AX.
#define UNPACK MOVQ (AX), R8; MOVQ 24(AX), R9; MOVQ 48(AX), R10

// LINE sets AX and CX to the extent of line number BX in the list at SI.
#define LINE MOVLQSX (SI)(BX*4), DX; MOVLQSX (R8)(DX*4), AX; MOVLQSX 4(R8)(DX*4), CX

// func scatterFMA(dst []float64, a *model.Matrix, lines []int32, weights []float64)
TEXT ·scatterFMA(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI
	MOVQ a+24(FP), AX
	UNPACK
	MOVQ lines_base+32(FP), SI
	MOVQ weights_base+56(FP), R11
	MOVQ $-1, BX
line:
	INCQ BX
	CMPQ BX, lines_len+40(FP)
	JGE  done
	LINE
	CMPQ AX, CX
	JGE  line
	VMOVSD (R11)(BX*8), X0
	PCALIGN $32
entry:
	MOVL        (R9)(AX*4), DX
	VMOVSD      (R10)(AX*8), X2
	VFMADD213SD (DI)(DX*8), X0, X2
	VMOVSD      X2, (DI)(DX*8)
	INCQ        AX
	CMPQ        AX, CX
	JLT         entry
	JMP         line
done:
	RET

// func scatterPairFMA(dst, dst2 []float64, a *model.Matrix, lines []int32, weights, weights2 []float64)
TEXT ·scatterPairFMA(SB), NOSPLIT, $0-128
	MOVQ dst_base+0(FP), DI
	MOVQ dst2_base+24(FP), R12
	MOVQ a+48(FP), AX
	UNPACK
	MOVQ lines_base+56(FP), SI
	MOVQ weights_base+80(FP), R11
	MOVQ weights2_base+104(FP), R13
	MOVQ $-1, BX
line:
	INCQ BX
	CMPQ BX, lines_len+64(FP)
	JGE  done
	LINE
	CMPQ AX, CX
	JGE  line
	VMOVSD (R11)(BX*8), X0
	VMOVSD (R13)(BX*8), X1
	PCALIGN $64
entry:
	MOVL        (R9)(AX*4), DX
	VMOVSD      (R10)(AX*8), X2
	VMOVAPD     X2, X3
	VFMADD213SD (DI)(DX*8), X0, X2
	VFMADD213SD (R12)(DX*8), X1, X3
	VMOVSD      X2, (DI)(DX*8)
	VMOVSD      X3, (R12)(DX*8)
	INCQ        AX
	CMPQ        AX, CX
	JLT         entry
	JMP         line
done:
	RET
