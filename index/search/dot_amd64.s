#include "textflag.h"

// func dotBlocks(row []byte, weights []int16) int32
// It uses only SSE2, which every amd64 processor has.
TEXT ·dotBlocks(SB), NOSPLIT, $0-52
	MOVQ row_base+0(FP), SI
	MOVQ row_len+8(FP), CX
	MOVQ weights_base+24(FP), DI
	PXOR X0, X0

block:
	SUBQ      $16, CX
	JLT       sum
	MOVOU     (SI), X1
	MOVO      X1, X2
	PUNPCKLBW X1, X1     // each byte twice, so that a shift extends its sign
	PUNPCKHBW X2, X2
	PSRAW     $8, X1
	PSRAW     $8, X2
	MOVOU     (DI), X3
	MOVOU     16(DI), X4
	PMADDWL   X3, X1
	PMADDWL   X4, X2
	PADDL     X1, X0
	PADDL     X2, X0
	ADDQ      $16, SI
	ADDQ      $32, DI
	JMP       block

sum:
	PSHUFD $0x4e, X0, X1
	PADDL  X1, X0
	PSHUFD $0xb1, X0, X1
	PADDL  X1, X0
	MOVL   X0, AX
	MOVL   AX, ret+48(FP)
	RET
