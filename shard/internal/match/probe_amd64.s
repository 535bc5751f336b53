//go:build !purego

#include "textflag.h"

// BUCKETS leaves in out, for each of the 32 bytes at base+AX, the buckets that allow both its halves.
#define BUCKETS(base, low, high, out) \
	VMOVDQU (base)(AX*1), out \
	VPSRLW  $4, out, Y9       \
	VPAND   Y6, out, out      \
	VPAND   Y6, Y9, Y9        \
	VPSHUFB out, low, out     \
	VPSHUFB Y9, high, Y9      \
	VPAND   Y9, out, out

// func probeAVX2(nibbles *[3][2][16]uint8, text *byte, positions, second, third int) int
TEXT ·probeAVX2(SB), NOSPLIT, $0-48
	MOVQ nibbles+0(FP), DX
	MOVQ text+8(FP), SI
	MOVQ positions+16(FP), CX
	MOVQ second+24(FP), R8
	MOVQ third+32(FP), R9
	ADDQ SI, R8
	ADDQ SI, R9
	SUBQ $32, CX           // where the last vector starts

	VBROADCASTI128 0(DX), Y0
	VBROADCASTI128 16(DX), Y1
	VBROADCASTI128 32(DX), Y2
	VBROADCASTI128 48(DX), Y3
	VBROADCASTI128 64(DX), Y4
	VBROADCASTI128 80(DX), Y5
	MOVL           $0x0f, DX
	VMOVD          DX, X6
	VPBROADCASTB   X6, Y6
	VPXOR          Y10, Y10, Y10
	XORL           AX, AX

loop:
	BUCKETS(SI, Y0, Y1, Y7)
	BUCKETS(R8, Y2, Y3, Y8)
	VPAND     Y8, Y7, Y7
	BUCKETS(R9, Y4, Y5, Y8)
	VPAND     Y8, Y7, Y7
	VPCMPEQB  Y10, Y7, Y7
	VPMOVMSKB Y7, DX
	XORL      $-1, DX
	JNZ       found
	ADDQ      $32, AX
	CMPQ      AX, CX
	JLE       loop

	// The last vector overlaps the one before, in which nothing passed.
	LEAQ 32(CX), DX
	CMPQ AX, DX
	JEQ  none
	MOVQ CX, AX
	JMP  loop

none:
	VZEROUPPER
	MOVQ $-1, ret+40(FP)
	RET

found:
	BSFL DX, DX
	ADDQ DX, AX
	VZEROUPPER
	MOVQ AX, ret+40(FP)
	RET
