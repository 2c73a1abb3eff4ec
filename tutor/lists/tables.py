"""A list's file or pasted text, cut into rows and cells."""

import csv
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from tutor.errors import TutorError
from tutor.lists import anki, office
from tutor.lists.decoding import decode
from tutor.lists.rows import MAX_BYTES as MAX_BYTES
from tutor.lists.rows import MAX_ITEMS as MAX_ITEMS
from tutor.lists.rows import MAX_UNPACKED_BYTES, Row, Table, filled, not_a_list, too_large
from tutor.lists.rows import too_many_items as too_many_items
from tutor.mandarin.scripts import HANZI

SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".docx", ".apkg")
"""For a file dialog. A file is known by its content."""

_MAX_LINES = 10 * MAX_ITEMS  # A quoted cell may run over several lines.
_MAX_LINE_LENGTH = 130_000  # Longer than the longest text to read.
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LINE = re.compile("[^\\s,;|].*")
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "colon": ":", "space": " "}
_ITEM_WITH_MEANING = re.compile(f"{HANZI} \\S+ [^0-9]*[a-z]$|\\s[-–=]\\s")
_ANKI_MARKUP = re.compile("\\[sound:|&nbsp;|<br>|</div>|</span>")
_DIRECTIVE = re.compile(
    '"?(?:#(separator|html|columns|tags|deck|notetype|if matches|[a-z]+ column):|(sep)=)(.*)',
    re.IGNORECASE,
)


def read_tables(path: Path) -> list[Table]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
            if data.startswith((_ZIP, _OLD_OFFICE)):
                return _unpack(file, data, path.name)
    except OSError as error:
        raise TutorError(f"{path} cannot be opened: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise too_large()
    text, warning, lossy = decode(data)
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise not_a_list(path.name)
    return [replace(table_of_text(text), warning=warning, lossy=lossy)]


def _unpack(file: BinaryIO, data: bytes, name: str) -> list[Table]:
    """A workbook, a document or an Anki package. `data` is the file's start, up to just past the limit."""
    try:
        entries = []
        if data.startswith(_ZIP):
            with zipfile.ZipFile(file) as archive:
                if not set(anki.COLLECTIONS).isdisjoint(archive.namelist()):
                    return anki.read_package(archive)
                entries = archive.infolist()
        unpacked = sum(entry.file_size for entry in entries if "/media/" not in entry.filename)
        if len(data) > MAX_BYTES or unpacked > MAX_UNPACKED_BYTES:
            raise too_large()
        if not any(entry.filename.startswith("word/") for entry in entries):
            return office.read_workbook(data)
        found = office.read_document(data)
    except (TutorError, ImportError):
        raise
    except Exception as error:  # A damaged file can raise nearly anything from inside a library.
        if "password" in str(error).lower():
            raise TutorError(f"{name} has a password. Save a copy without one.") from error
        raise not_a_list(name) from error
    return [table_of_text(found)] if isinstance(found, str) else found


def table_of_text(text: str) -> Table:
    if len(text) > MAX_BYTES:
        raise too_large()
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
    rows = filled(_split(body, separator) if separator else (Row(n, [_unquote(line)]) for n, line in body))
    # Anki says which columns hold its own deck names and tags, and these are no part of an item.
    own: dict[str, dict[int, str]] = {"deck column": {}, "tags column": {}}
    for key, value in settings.items():
        if key.endswith(" column") and value.isdecimal() and len(value) < 3:
            for row in rows:
                if 0 < int(value) <= len(row.cells) > 1:
                    own.setdefault(key, {})[row.number], row.cells[int(value) - 1] = (
                        row.cells[int(value) - 1],
                        "",
                    )
    decks, tags = own["deck column"], own["tags column"]
    return Table(
        [row for row in rows if any(row.cells)],
        html=settings.get("html") == "true" or bool(_ANKI_MARKUP.search(text)),
        lessons=anki.lessons_of({n: (decks.get(n, ""), tags.get(n, "")) for n in decks | tags}),
    )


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
        heads = [cells[0][:200] for cells in (*cut[-1:], *(cells for cells in rows[1:] if len(cells) == 1))]
        if (
            cut
            and len(cut) >= len(rows) / 2
            and not any(map(_ITEM_WITH_MEANING.search, heads[: 1 if len(cut) > 0.8 * len(rows) else None]))
        ):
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
