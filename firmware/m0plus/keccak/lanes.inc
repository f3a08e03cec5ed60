/* The layout of keccak.h and the exchange of lanes_portable.c, for assembly. */
#define ODD_BYTES 100

/* On the lane in r2 and r3. Destroys r4. */
.macro exchange bits, mask
    lsrs r4, r2, #\bits
    eors r4, r3
    ands r4, \mask
    eors r3, r4
    lsls r4, #\bits
    eors r2, r4
.endm
