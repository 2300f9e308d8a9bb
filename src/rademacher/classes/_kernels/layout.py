"""How the kernels' arrays are laid out, which the classes that fill them must know too."""

LANES = 32
RUN_BITS = 3  # a segment tree's lowest levels are one run of leaves: adding it up costs less than storing nodes
# Set on a step of a sweep if the next point lies in another direction, so that a line can pass between the two.
CLEAR = 1 << 15
