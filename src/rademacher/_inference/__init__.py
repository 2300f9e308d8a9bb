"""What every comparison of candidates stands on.

A `Design` says which rows vary together. A `Statistic` turns the rows into `Estimates`: a value for each
candidate, and each unit's influence on it. `Contrasts` say what is compared, and `MaxT` draws their noise.
"""
