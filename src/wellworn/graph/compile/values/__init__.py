"""What differs from run to run, and where each value comes from.

`goals` finds the parameters, and `captures` the values read from observations.
`abstraction` puts their names into the moves, and `choices` names the things picked among those in
sight. `pool` holds the further values that only a condition reads.
"""
