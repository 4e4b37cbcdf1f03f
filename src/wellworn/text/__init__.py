"""One home for each question about text.

`words` has the stemmer and the stop words, `sentences` the splitter, `smalltalk` the test for chat,
and `values` the table of `slots`. `embedding` makes vectors, and `frame` and `budget` mark and
measure advice.
"""
