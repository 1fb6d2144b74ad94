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

// func sweepFMA(x []Pair, to, from []int32, value []float64, backwards bool)
TEXT ·sweepFMA(SB), NOSPLIT, $0-97
	MOVQ  x_base+0(FP), DI
	MOVQ  to_base+24(FP), R8
	MOVQ  to_len+32(FP), CX
	MOVQ  from_base+48(FP), R9
	MOVQ  value_base+72(FP), R10
	TESTQ CX, CX
	JEQ   done
	XORL  AX, AX
	MOVQ  $1, BX
	CMPB  backwards+96(FP), $0
	JEQ   entry
	LEAQ  -1(CX), AX
	NEGQ  BX
	PCALIGN $64
entry:
	MOVL         (R8)(AX*4), DX
	MOVL         (R9)(AX*4), SI
	ADDQ         DX, DX
	ADDQ         SI, SI
	VMOVDDUP     (R10)(AX*8), X0
	VMOVUPD      (DI)(DX*8), X1
	VFNMADD231PD (DI)(SI*8), X0, X1
	VMOVUPD      X1, (DI)(DX*8)
	ADDQ         BX, AX
	DECQ         CX
	JNE          entry
done:
	RET
