"""Test all the passes of a loop at once, one bit for each, and run only those that do something.

A loop over a board mostly asks what stands on each space, and skips most of them. Each of its passes is a *lane*.
`analysis` works out, as a formula over sets of lanes, which passes come to an effect, and `writer` turns that into a
few vector comparisons, shifts and word operations. The state keeps no bits of its own, so nothing can fall out of step.
"""
