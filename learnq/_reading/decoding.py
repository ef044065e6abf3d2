"""From bytes to text. The marker of the problem sets reads its files in the same way."""

import logging

from bs4 import UnicodeDammit
from charset_normalizer.constant import CHARDET_CORRESPONDENCE, IANA_SUPPORTED

# What a spreadsheet's plain "CSV" may be. More are harder to tell apart: with cp1250, Spanish becomes Czech.
USUAL = {"utf_8", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "gb18030", "cp932"}
RARE = [CHARDET_CORRESPONDENCE.get(name, name) for name in IANA_SUPPORTED if name not in USUAL]
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # we say it ourselves when decoding fails


def decode(data: bytes) -> tuple[str, str | None]:
    """The text and its encoding, which is None if none fits.

    The library obeys a byte order mark, then tries UTF-8, then its best guess, and then Windows-1252.
    """
    found = UnicodeDammit(data, user_encodings=["utf-8"], exclude_encodings=RARE)
    encoding = None if found.contains_replacement_characters else found.original_encoding
    return found.unicode_markup or "", encoding
