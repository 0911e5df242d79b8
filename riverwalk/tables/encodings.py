"""Tells a text file's encoding from its bytes."""

import codecs
import re
from typing import BinaryIO

from riverwalk.errors import InputError

WESTERN = "cp1252"

_MARKS = [  # UTF-32's marks start with UTF-16's, so they come first
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_OTHER_FILES = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed",
    b"PAR1": "a Parquet file",
    b"%PDF": "a PDF file",
}
# What spreadsheets save in, by the language of the system.
_CODE_PAGES = ["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "mac_roman"]
_CODE_PAGES += ["cp932", "gb18030", "cp949", "cp950", WESTERN]
# Western text has no long runs of accents, no symbols inside words and no capital accents after small letters.
_NOT_WESTERN = re.compile(r"[^\x00-\x7f]{3}|[a-z][À-ÞŒŠŽŸ]|[A-Za-z][ƒ†‡ˆ‰˜¡-¬¯±³¹-¿][A-Za-z]|\ufffd")
_BLOCK_BYTES = 2**20


def encoding_of(file: BinaryIO, name: str) -> tuple[str, bool]:
    """The encoding, and whether it is only a guess. Reads the whole file: the first accent may come late."""
    start = file.read(4096)
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding, False
    for mark, what in _OTHER_FILES.items():
        if start.startswith(mark):
            raise InputError(f"{name} is {what}, not CSV text. Save it as CSV.")
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return encoding, False

    file.seek(0)
    decoder = codecs.getincrementaldecoder("utf-8")()
    while block := file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES):
        try:
            decoder.decode(block)
        except UnicodeDecodeError:
            return _guess(b"\n".join(line for line in block.splitlines() if not line.isascii())), True
    return "utf-8", False


def _guess(sample: bytes) -> str:
    # On a few accents, statistics do worse than the commonest answer.
    if not _NOT_WESTERN.search(sample.decode(WESTERN, errors="replace")):
        return WESTERN
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_CODE_PAGES).best()
    return best.encoding if best else WESTERN
