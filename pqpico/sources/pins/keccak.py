"""Other people's Keccak permutations."""

LIBRARIES = ()
OTHERS = ()
