"""Evaluation runs as their tools leave them on disk, one tool a file.

`finding` lists the runs, `settings` makes candidates of them and `choosing` picks those that count.
`loading` reads them one at a time into each `task`, and `board` stacks the benchmarks that those make.
"""
