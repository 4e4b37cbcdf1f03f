"""`wellworn-hook`: the program that a coding client runs at each event."""
