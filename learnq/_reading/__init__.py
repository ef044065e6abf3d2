"""From a file, as someone saved it, to a typed table.

`delimited` (with `decoding`) and `workbook` turn a file into a `grid` of cells, and `layout`
finds the table in the grid. `table` joins the steps, and types each column by the rules that also type a
DataFrame's text, in `learnq._tables.parsing`.
"""
