"""A study's report: a list of `sections`, which `render` sets as text or as HTML."""
