"""Writing a file so that a failure, such as a full disk, leaves the earlier one as it was."""

import os
import shutil
from pathlib import Path
from uuid import uuid4


def write_whole(path: str | Path, data: bytes) -> None:
    """Replace the file whole or not at all. An error names the file."""
    given = Path(path)
    try:
        if given.exists() and not given.is_file():  # a pipe or a device has no earlier content to keep
            given.write_bytes(data)
        else:
            _replace(given.resolve(), data)  # resolved, so that a link stays a link
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        remedy = "Any earlier file is unchanged. Check that the disk has room, and that the file is not open."
        raise type(error)(f"Cannot write {os.fspath(path)!r}: {cause}. {remedy}") from error


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{uuid4().hex}.tmp")  # in the same folder, where renaming is atomic
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())  # some disks report that they are full only here
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
