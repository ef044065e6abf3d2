"""From text to values: one set of rules, for the cells of a file and for a DataFrame's columns of text.

`parse` decides how a column is written, as `numbers` or `dates`, and `parse_labels` takes any other column.
The notation that they find then reads any later column in the same way.
"""

from learnq._tables.parsing.column import parse
from learnq._tables.parsing.labels import parse_labels
from learnq._tables.parsing.notation import Ambiguous, Context, Notation

__all__ = ["Ambiguous", "Context", "Notation", "parse", "parse_labels"]
