"""CSV sheets as Excel, Numbers and the platforms save them."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from slopegrade.errors import UsageError
from slopegrade.text import printable, shortened

MAX_SHEET_MB = 20

_DELIMITERS = ",;\t"
_HEADER_WITHIN = 30  # rows, of which those above the header are titles
_FORMULA_START = r"\s*[=+\-@＝＋－＠]"
# Bytes that are likelier in another encoding than in Windows-1252, whose reading of them is in the comments.
_NOT_WINDOWS = re.compile(
    r"""
      [\x80-\x84\x86-\x90\x98-\x9f] (?<! \x80(?![a-z]) )   # JosŽ, Bjšrn: Mac Roman keeps its accents here
    | [A-Za-z][\x91\x93\x95-\x97\xa7\xbe\xbf]               # Mu–oz, S¿ren
    | [\x85\x94][a-z] | \x92 (?! (?:t|ll|re|ve)\b ) [a-z]   # Beno”t, Garc’a, but not don’t
    | [a-z][\xd0-\xd5] | \bO\xd5[A-Z] | \s\xd0\s            # donÕt, OÕBrien
    | (?<! [\w\x80-\xff] ) [\xe7\xea\xee\xf2] [glnrsv] (?<! \xeel )   # çngel, îscar, but not île
    | [\xa1-\xff]{4}                                        # another alphabet
    """,
    re.VERBOSE | re.ASCII,
)


@dataclass(frozen=True)
class Row:
    index: int  # among all the rows of the file, from 0
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        text = self.cells[column].strip() if column is not None and column < len(self.cells) else ""
        return re.sub(rf"^'(?={_FORMULA_START}|\d+$)", "", text)  # the mark that keeps a cell from being computed


@dataclass(frozen=True)
class Sheet:
    path: Path
    text: str
    encoding: str
    delimiter: str
    header: Row
    rows: list[Row]  # those below the header that are not blank

    @classmethod
    def read(cls, path: Path, is_heading: Callable[[str], bool], expected: str) -> "Sheet":
        """The header is the first row with the most cells that `is_heading` accepts, in their `plain` form."""
        text, encoding = _decoded(path)
        tables = {delimiter: _rows(text, delimiter) for delimiter in _DELIMITERS}
        tops = [(delimiter, row) for delimiter, rows in tables.items() for row in rows[:_HEADER_WITHIN]]
        counts = [sum(is_heading(plain(cell)) for cell in row.cells) for _, row in tops]
        if not any(counts):
            raise UsageError(f"{path} has no header row with {expected}.")
        delimiter, header = tops[counts.index(max(counts))]
        try:
            _rows(text, delimiter, strict=True)
        except csv.Error as error:
            raise UsageError(f"{path} is not valid CSV ({error}). Look for a stray quotation mark.") from None
        rows = [row for row in tables[delimiter][header.index + 1 :] if "".join(row.cells).strip()]
        return cls(path, text, encoding, delimiter, header, [row for row in rows if row.cells != header.cells])

    def columns(self, pattern: str) -> list[int]:
        """The columns whose `plain` heading matches."""
        return [index for index, cell in enumerate(self.header.cells) if re.fullmatch(pattern, plain(cell))]

    def column(self, pattern: str) -> int | None:
        return next(iter(self.columns(pattern)), None)

    def number(self, row: Row, column: int | None) -> float | None:
        """A number of zero or more, with a decimal point or comma. None for an empty cell."""
        if not (text := unicodedata.normalize("NFKC", row[column])):
            return None
        if not re.fullmatch(r"\+?(\d{1,9}([.,]\d*)?|[.,]\d+)([eE][+-]?0?\d)?", text):
            raise self.error(row, column, "is not a number of zero or more")
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text) and self.delimiter != ";":
            raise self.error(row, column, "could be a decimal or a thousand. Write it with a point, or with no comma")
        return float(text.replace(",", "."))

    def error(self, row: Row, column: int | None, problem: str) -> UsageError:
        cell = f", column {self.header[column]!r}: {shortened(row[column], 60)!r}" if column is not None else ""
        return UsageError(f"{self.path}, row {row.index + 1}{cell} {problem}.")

    def filled(self, values: Mapping[tuple[int, int], str]) -> bytes:
        """The file with new values at these (row, column) places, and every other byte as it was."""
        fields = re.compile(rf'("(?:[^"]|"")*"|[^{self.delimiter}\r\n]*)({self.delimiter}|\r\n|\r|\n|\Z)')
        mark = "\ufeff" if self.text.startswith("\ufeff") else ""
        pieces, row, column = [mark], 0, 0
        for field, ending in fields.findall(self.text, len(mark)):
            if (value := values.get((row, column))) is not None:
                field = f'"{value}"' if field.startswith('"') or self.delimiter in value else value
            if ending != self.delimiter:  # some programs leave out a row's last empty cells
                for beyond in range(column + 1, len(self.header.cells)):
                    if (value := values.get((row, beyond))) is not None:
                        field, column = f'{field}{self.delimiter * (beyond - column)}"{value}"', beyond
            pieces += [field, ending]
            row, column = (row, column + 1) if ending == self.delimiter else (row + 1, 0)
        return "".join(pieces).encode(self.encoding)


def plain(heading: str) -> str:
    """A heading without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", heading.casefold())


def to_csv(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """A sheet that Excel opens with its accents intact, and in which no text is a formula."""
    output = io.StringIO()
    csv.writer(output).writerows([cell_text(cell) for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig")


def cell_text(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{value:.10g}"
    # An Excel that splits on semicolons starts a new cell after each one.
    return re.sub(rf"(^|;)(?=\"*{_FORMULA_START})", r"\1'", re.sub(r"[\t\n]", " ", printable(value)))


def _decoded(path: Path) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    if path.stat().st_size > MAX_SHEET_MB * 2**20:
        raise UsageError(f"{path} is over the limit of {MAX_SHEET_MB} MB for a sheet.")
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a workbook. Save it as CSV UTF-8.")
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16"], threshold=10).best()
    encoding = match.encoding if match else "cp1252"
    if encoding == "utf_16":  # with its byte order spelled out, so that a filled sheet keeps it
        encoding += "_be" if content.startswith(codecs.BOM_UTF16_BE) else "_le"
    if not match and (doubt := _NOT_WINDOWS.search(content.decode("latin-1"))):
        line = len(content[: doubt.end()].splitlines())
        near = content[max(doubt.start() - 12, 0) : doubt.end() + 12]
        windows, mac = (" ".join(near.decode(each, "replace").split()) for each in ("cp1252", "mac_roman"))
        raise UsageError(
            f"{path} is not UTF-8, and its encoding is unclear: line {line} has {windows!r} in Windows-1252, "
            f"but {mac!r} in Mac Roman. Save it as CSV UTF-8."
        )
    return content.decode(encoding), encoding


def _rows(text: str, delimiter: str, strict: bool = False) -> list[Row]:
    csv.field_size_limit(MAX_SHEET_MB * 2**20)
    reader = csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), delimiter=delimiter, strict=strict)
    return [Row(index, cells) for index, cells in enumerate(reader)]
