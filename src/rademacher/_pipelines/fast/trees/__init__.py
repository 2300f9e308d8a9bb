"""Decision trees and random forests that equal scikit-learn's, node for node.

A node's features are sorted side by side, one in each lane of a vector, and all their cuts are screened in
float32. The few that could be best are then judged in scikit-learn's own arithmetic, which breaks their ties.
"""
