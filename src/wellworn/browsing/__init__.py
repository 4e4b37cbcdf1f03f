"""What the dashboard reads: lists a page at a time, the overview, where lessons came from."""
