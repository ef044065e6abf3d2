"""Parquet, whose columns have their names and types already."""

from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from learnq._reading.grid import check_size


def read_parquet(file: BinaryIO) -> tuple[pd.DataFrame, list[str]]:
    """The rows, with the columns numbered as in a grid, and the names."""
    try:
        # Read as nanoseconds, the 9999-12-31 of an older program would wrap round to 1816.
        stored = pq.ParquetFile(file, coerce_int96_timestamp_unit="us")
        check_size(rows=stored.metadata.num_rows, columns=stored.metadata.num_columns)
        frame = stored.read().to_pandas(integer_object_nulls=True, date_as_object=False)
    except (pa.ArrowException, OSError) as error:
        raise ValueError("the Parquet file is damaged or cut short; save it again") from error
    frame = frame.copy()  # Arrow's own memory cannot be edited
    for nested in (field.name for field in stored.schema_arrow if pa.types.is_nested(field.type)):
        frame[nested] = frame[nested].map(str, na_action="ignore")
    if frame.empty:
        raise ValueError("the Parquet file is empty; save the table again")
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    if frame.index.names[0] is None and not isinstance(frame.index, pd.RangeIndex):
        frame.insert(0, "", frame.index.to_flat_index(), allow_duplicates=True)  # as a CSV would have it
    names = [str(name) for name in frame.columns]
    return frame.set_axis(range(1, len(frame) + 1)).set_axis(range(len(names)), axis=1), names
