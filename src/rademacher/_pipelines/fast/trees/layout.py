"""What the kernels are given. They see every array as flat."""

from typing import Any, NamedTuple

LANES = 8  # features that are sorted and screened at once
CHUNK = 8 * LANES  # keys that a sorting network holds in registers
FEW = 16  # more than scikit-learn ever sorts by insertion
LEAF = -2  # in place of a feature, as in scikit-learn
PENDING = 5  # numbers for each node that is yet to come


class Table(NamedTuple):
    """One fit's training rows. A key is a feature's rank, and below it the row's tag."""

    n_rows: int
    n_columns: int
    ranks: Any  # by row and column. Equal values share one
    levels: Any  # the float32 value of each rank, by column and rank
    resolution: Any  # scikit-learn makes no cut between values that are this close
    has_close_levels: Any  # by column
    labels: Any  # numbers, or the codes of classes
    tag_bits: int
    tag_mask: Any
    last_key: Any  # which sorts after any other


class Rules(NamedTuple):
    max_features: int
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int
    min_impurity_decrease: float


class Room(NamedTuple):
    """Working space. The lists of features are scikit-learn's, whose order its random draws depend on."""

    tags: Any  # by row
    rows: Any  # each node's lie together
    pool: Any  # of features, with those that are constant in the node first
    constants: Any
    tried: Any  # the features that the node has drawn, in order
    keys: Any  # by set of lanes, place in the sorted order and lane
    gains: Any  # of a cut after each key, or −∞ if there can be none
    tops: Any  # the greatest gain of each feature tried
    ties: Any  # for each feature tried, −∞ if two rows share a value and otherwise 0
    pending: Any  # a stack of the nodes to come
    impurities: Any  # of those


class Classes(NamedTuple):
    """A tag is the row's class, and below it the row's weight."""

    n_classes: int
    weight_bits: int
    by_entropy: bool
    totals: Any  # the weight of each class, by pending node
    present: Any  # the classes that the node has
    marks: Any  # their tags, with no weight
    shares: Any  # and their shares of its weight
    running: Any  # each one's weight to the left of a cut, by class and lane
    left: Any  # the same, for one feature
    best: Any  # and at the best cut
    x_log_x: Any  # of each whole number, for entropy


class Numbers(NamedTuple):
    """A tag is the row's number. Sums round by the order of their rows, so that is kept as in scikit-learn."""

    sums_are_exact: bool  # and then the order does not matter
    shortest_quicksort: int  # scikit-learn sorts fewer rows than this by insertion
    depth_per_log: float  # times log₂ of the rows: half the depth at which it turns to a heap
    weights: Any  # by row, for this tree
    excesses: Any  # by row: its weight times its distance from the node's mean, in whole units
    order: Any  # the node's keys, as scikit-learn has its rows after a sort
    few: Any  # the numbers below `FEW`, and room for twice as many more
    spans: Any  # that a sort has yet to do, three numbers each


class Nodes(NamedTuple):
    """Trees one after another, each depth first. So a node's left child comes next."""

    roots: Any  # where each tree starts, and where the last ends
    features: Any
    thresholds: Any
    links: Any  # to a node's right child, or to a leaf's row of `values`
    values: Any  # each node's mean. Or classes' shares, where the first rows serve all the pure leaves
