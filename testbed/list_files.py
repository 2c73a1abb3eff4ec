"""Lists written in the formats that other programs save, for tests and benchmarks."""

import json
import sqlite3
import zipfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from xml.sax.saxutils import escape

Rows = Sequence[Sequence[str]]
_ODS = "application/vnd.oasis.opendocument.spreadsheet"


def write_ods(path: Path, sheets: dict[str, Rows]) -> None:
    """With the million empty rows that LibreOffice puts after a formatted sheet."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rest = (
        '<table:table-row table:number-rows-repeated="1000000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    )
    body = "".join(
        f'<table:table table:name="{name}">'
        + "".join(
            "<table:table-row>"
            + "".join(cell.format(escape(text)) if text else "<table:table-cell/>" for text in row or [""])
            + "</table:table-row>"
            for row in rows
        )
        + f"{rest}</table:table>"
        for name, rows in sheets.items()
    )
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", _ODS, zipfile.ZIP_STORED)
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>{body}"
            "</office:spreadsheet></office:body></office:document-content>",
        )


def write_docx(path: Path, rows: Rows) -> None:
    """One table, made as XML, since python-docx takes minutes to fill a long one."""
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    cell = '<w:tc><w:tcPr><w:tcW w:type="dxa" w:w="2880"/></w:tcPr><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>'
    body = "".join("<w:tr>" + "".join(cell.format(escape(text)) for text in row) + "</w:tr>" for row in rows)
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:tbl {nsdecls('w')}>{body}</w:tbl>"))
    document.save(str(path))


def write_apkg(
    path: Path, fields: Sequence[str], notes: Sequence[tuple[str, str, Sequence[str]]], *, legacy: bool
) -> None:
    """Each note is its deck, its tags and its fields. Anki's newer packages hold a decoy for older versions."""
    import zstandard

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("media", "{}")
        if legacy:
            archive.writestr("collection.anki2", _collection(fields, notes, legacy=True))
            return
        decoy = [("Default", "", ["Please update to the latest Anki version.", ""])]
        archive.writestr("collection.anki2", _collection(["Front", "Back"], decoy, legacy=True))
        archive.writestr("collection.anki21b", zstandard.compress(_collection(fields, notes, legacy=False)))


def _collection(
    fields: Sequence[str], notes: Sequence[tuple[str, str, Sequence[str]]], *, legacy: bool
) -> bytes:
    decks = {name: key for key, name in enumerate(dict.fromkeys(deck for deck, _, _ in notes), 1)}
    with closing(sqlite3.connect(":memory:")) as database:
        database.create_collation("unicase", lambda a, b: (a > b) - (a < b))
        database.executescript(
            "CREATE TABLE notes (id INTEGER PRIMARY KEY, mid, tags, flds); CREATE TABLE col (decks, models);"
            "CREATE TABLE cards (id INTEGER PRIMARY KEY, nid, did);"
        )
        for key, (deck, tags, cells) in enumerate(notes):
            database.execute("INSERT INTO notes VALUES (?, 7, ?, ?)", (key, f" {tags} ", "\x1f".join(cells)))
            database.executemany("INSERT INTO cards VALUES (NULL, ?, ?)", [(key, decks[deck])] * 2)
        if legacy:
            named = {key: {"name": name} for name, key in decks.items()}
            kinds = {7: {"flds": [{"name": name} for name in fields]}}
            database.execute("INSERT INTO col VALUES (?, ?)", (json.dumps(named), json.dumps(kinds)))
        else:
            database.executescript(
                "CREATE TABLE decks (id INTEGER PRIMARY KEY, name TEXT COLLATE unicase UNIQUE);"
                "CREATE TABLE fields (ntid, ord, name TEXT COLLATE unicase, PRIMARY KEY (ntid, ord)) WITHOUT ROWID;"
            )
            database.executemany(
                "INSERT INTO decks VALUES (?, ?)", [(k, n.replace("::", "\x1f")) for n, k in decks.items()]
            )
            database.executemany("INSERT INTO fields VALUES (7, ?, ?)", enumerate(fields))
        database.commit()
        data = database.serialize()
    return data[:18] + b"\2\2" + data[20:]  # As a database with a write-ahead log is marked.
