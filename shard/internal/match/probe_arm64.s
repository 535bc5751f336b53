//go:build !purego

#include "textflag.h"

// BUCKETS replaces each of the 16 bytes of v with the buckets that allow both its halves.
#define BUCKETS(v, low, high) \
	VUSHR $4, v.B16, V7.B16          \
	VAND  V6.B16, v.B16, v.B16       \
	VTBL  v.B16, [low.B16], v.B16    \
	VTBL  V7.B16, [high.B16], V7.B16 \
	VAND  V7.B16, v.B16, v.B16

// PROBE leaves in a and b, which are neighbours, the buckets of the 32 bytes at base+R5.
#define PROBE(base, low, high, a, b) \
	ADD  R5, base, R6         \
	VLD1 (R6), [a.B16, b.B16] \
	BUCKETS(a, low, high)     \
	BUCKETS(b, low, high)

// func probeNEON(nibbles *[3][2][16]uint8, text *byte, positions, second, third int) int
TEXT ·probeNEON(SB), NOSPLIT, $0-48
	MOVD nibbles+0(FP), R0
	MOVD text+8(FP), R1
	MOVD positions+16(FP), R2
	MOVD second+24(FP), R3
	MOVD third+32(FP), R4
	ADD  R1, R3
	ADD  R1, R4
	SUB  $32, R2              // where the last vector starts

	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1   (R0), [V4.B16, V5.B16]
	VMOVI  $15, V6.B16
	MOVD   ZR, R5

loop:
	PROBE(R1, V0, V1, V16, V17)
	PROBE(R3, V2, V3, V18, V19)
	PROBE(R4, V4, V5, V20, V21)
	VAND V18.B16, V16.B16, V16.B16
	VAND V19.B16, V17.B16, V17.B16
	VAND V20.B16, V16.B16, V16.B16
	VAND V21.B16, V17.B16, V17.B16
	VORR V16.B16, V17.B16, V18.B16
	VMOV V18.D[0], R6
	VMOV V18.D[1], R7
	ORR  R7, R6
	CBNZ R6, found
	ADD  $32, R5
	CMP  R2, R5
	BLE  loop

	// The last vector overlaps the one before, in which nothing passed.
	ADD  $32, R2, R6
	CMP  R6, R5
	BEQ  none
	MOVD R2, R5
	B    loop

none:
	MOVD $-1, R5
	MOVD R5, ret+40(FP)
	RET

found:
	// NEON cannot gather one bit of each byte, so look for the first byte that is set, eight at a time.
	VMOV V16.D[0], R6
	CBNZ R6, offset
	ADD  $8, R5
	VMOV V16.D[1], R6
	CBNZ R6, offset
	ADD  $8, R5
	VMOV V17.D[0], R6
	CBNZ R6, offset
	ADD  $8, R5
	VMOV V17.D[1], R6

offset:
	RBIT R6, R6
	CLZ  R6, R6
	ADD  R6>>3, R5, R5
	MOVD R5, ret+40(FP)
	RET
