"""A list's file or pasted text, cut into rows and cells."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tutor.errors import TutorError
from tutor.lists.cells import mandarin_share
from tutor.mandarin.scripts import HANZI

MAX_BYTES = 20_000_000
MAX_ITEMS = 20_000
_MAX_ROWS = 2 * MAX_ITEMS  # Every item may have a heading of its own.
_MAX_LINES = 10 * MAX_ITEMS  # A quoted cell may run over several lines.
_MAX_LINE_LENGTH = 130_000  # Longer than the longest text to read.
_MAX_COLUMNS = 64
_MAX_WORKBOOK_BYTES = 3 * MAX_BYTES  # Unpacked, where most of it is markup.
_LAST_SHEET_ROW = 1_048_576

# Each with its head start: bytes are seldom valid UTF-8 by chance, and GB18030 is commoner than Big5.
_ENCODINGS = {"utf_8": 1.0, "gb18030": 0.01} | dict.fromkeys(
    "utf_16 utf_16_le utf_16_be utf_32 big5 cp1252 cp1250 cp1251".split(), 0
)
_LINE = re.compile("[^\\s,;|].*")
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "colon": ":", "space": " "}
_ITEM_WITH_MEANING = re.compile(f"{HANZI} \\S+ [^0-9]*[a-z]$|\\s[-–=]\\s")
_ANKI_MARKUP = re.compile("\\[sound:|&nbsp;|<br>|</div>|</span>")
_DIRECTIVE = re.compile(
    '"?(?:#(separator|html|columns|tags|deck|notetype|if matches|[a-z]+ column):|(sep)=)(.*)',
    re.IGNORECASE,
)


class Row(NamedTuple):
    number: int
    """As a spreadsheet or an editor shows it."""
    cells: list[str]


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    """Those that hold anything."""
    sheet: str = ""
    """Its name, in a workbook that has several."""
    html: bool = False
    """Its cells are HTML, as Anki exports them."""


def too_many_items() -> TutorError:
    return TutorError(f"The list is too long: the limit is {MAX_ITEMS:,} items.")


def read_tables(path: Path) -> list[Table]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TutorError(f"{path} cannot be opened: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise _too_large()
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, path.name)
    from charset_normalizer import from_bytes

    # The library knows no pinyin, so of the decodings that it finds possible, the most Mandarin one is taken.
    possible = from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=2)
    text = str(
        max(possible, key=lambda m: mandarin_share(str(m)) + _ENCODINGS.get(m.encoding, 0), default="\0")
    )
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise _not_a_list(path.name)
    return [table_of_text(text)]


def table_of_text(text: str) -> Table:
    if len(text) > MAX_BYTES:
        raise _too_large()
    lines = list(islice(_lines(text.encode(errors="replace").decode()), _MAX_LINES + 1))
    if len(lines) > _MAX_LINES:
        raise too_many_items()
    settings, body = {}, []
    for number, line in lines:
        if match := _DIRECTIVE.match(line):
            settings[(match[1] or match[2]).lower()] = match[3].strip('\t;," ').lower() or match[3][:1]
        else:
            body.append((number, line))
    separator = _separator([line for _, line in body[:200]], settings.get("separator") or settings.get("sep"))
    rows = _filled(_split(body, separator) if separator else (Row(n, [_unquote(line)]) for n, line in body))
    # Anki says which columns hold its own deck names and tags, and these are no part of an item.
    for key, value in settings.items():
        if key.endswith(" column") and value.isdecimal() and len(value) < 3:
            for row in rows:
                if 0 < int(value) <= len(row.cells) > 1:
                    row.cells[int(value) - 1] = ""
    return Table(
        [row for row in rows if any(row.cells)],
        html=settings.get("html") == "true" or bool(_ANKI_MARKUP.search(text)),
    )


def _too_large() -> TutorError:
    return TutorError(f"The list is too large: the limit is {MAX_BYTES // 1_000_000} MB.")


def _not_a_list(name: str) -> TutorError:
    return TutorError(f"{name} is damaged, or is not a list. Save it as .xlsx, CSV or plain text.")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold more than separators, with their numbers."""
    text = text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    number, position = 1, 0
    for match in _LINE.finditer(text):
        start = text.rfind("\n", 0, match.start()) + 1
        number += text.count("\n", position, start)
        position = start
        if match.end() - start > _MAX_LINE_LENGTH:
            raise TutorError(f"Row {number} is too long: the limit is {_MAX_LINE_LENGTH:,} characters.")
        yield number, text[start : match.end()]


def _separator(lines: list[str], declared: str | None) -> str:
    """The one that cuts most lines into the same number of cells, or "" for a list of one column."""
    lines = [line for line in lines if not line.startswith(("//", "# "))]
    declared = _SEPARATORS.get(declared or "", declared)
    if declared and len(declared) == 1 and declared != '"' and any(declared in line for line in lines):
        return declared
    tabbed = sum("\t" in line for line in lines)
    if tabbed > len(lines) / 2:
        return "\t"
    best, most = "\t" if tabbed else "", 0
    for separator in ";|,，；":
        rows = [row.cells for row in _split(list(enumerate(lines)), separator)]
        cut = [cells for cells in rows if len(cells) > 1]
        if not separator.isascii() and any(re.match(HANZI, cells[1]) for cells in cut):
            continue  # Between characters, it is a sentence's own punctuation.
        # Commas inside a few phrases do not make columns, and nor does "to fear, be afraid" after an item.
        if cut and len(cut) >= len(rows) / 2 and not _ITEM_WITH_MEANING.search(cut[-1][0][:200]):
            fit = len(cut) + Counter(map(len, cut)).most_common(1)[0][1]
            if fit > most:
                best, most = separator, fit
    return best


def _split(lines: list[tuple[int, str]], separator: str) -> Iterator[Row]:
    start = 0
    while start < len(lines):
        source = (lines[i][1] + "\n" for i in range(start, len(lines)))
        reader = csv.reader(source, delimiter=separator, strict=True, skipinitialspace=separator != " ")
        done = 0
        try:
            for cells in reader:
                yield Row(lines[start + done][0], cells)
                done = reader.line_num
            return
        except csv.Error:
            # A quotation mark that is just text, as in Pleco's definitions, must not swallow the rows below.
            number, line = lines[start + done]
            yield Row(number, [_unquote(cell) for cell in line.split(separator)])
            start += done + 1


def _unquote(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _filled(rows: Iterable[Row]) -> list[Row]:
    trimmed = (Row(number, [cell.strip() for cell in cells[:_MAX_COLUMNS]]) for number, cells in rows)
    filled = list(islice((row for row in trimmed if any(row.cells)), _MAX_ROWS + 1))
    if len(filled) > _MAX_ROWS:
        raise too_many_items()
    return filled


def _workbook(data: bytes, name: str) -> list[Table]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if (
                sum(e.file_size for e in archive.infolist() if "/media/" not in e.filename)
                > _MAX_WORKBOOK_BYTES
            ):
                raise _too_large()
        # openpyxl warns of every Excel feature that it skips.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            tables = []
            for sheet in sheets:
                sheet.reset_dimensions()
                values = enumerate(islice(sheet.iter_rows(values_only=True), _LAST_SHEET_ROW), 1)
                rows = (
                    Row(n, ["" if v is None else str(v) for v in cells[:_MAX_COLUMNS]])
                    for n, cells in values
                    if cells
                )
                tables.append(Table(_filled(rows), sheet.title if len(sheets) > 1 else ""))
                if sum(len(table.rows) for table in tables) > _MAX_ROWS:
                    raise too_many_items()
            return tables
    except TutorError:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything from inside openpyxl.
        raise _not_a_list(name) from error
