"""The whole feasibility study (chapter 12).

It takes two calls, so that the command can print the verdict before the columns are ranked. `study.judge`
takes a checked `request`, scores the `models` on folds for new cases, and gives the `metrics` and costs, any
`segments` and `comparison`, and the `verdict`. `study.explain` adds what there is to say of the
`columns`, and the trend. `findings` is all that as data, `report` sets it out, and `assessment` is both
together.
"""
