"""Workbooks, Word's documents and Anki's packages, with titles, empty rows and merged cells."""

import zipfile

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from testbed.list_files import write_apkg, write_ods
from tutor.errors import TutorError
from tutor.lists.reader import read_list
from tutor.lists.tables import MAX_BYTES, read_tables

BOOK = [
    ["Our textbook", "", "", ""],
    ["", "", "", ""],
    ["Lesson", "Hanzi", "Pinyin", "English"],
    ["1", "茶", "chá", "tea"],
    ["", "水", "shuǐ", "water"],
    ["", "", "", ""],
    ["2", "猫", "māo", "cat"],
]
READ = ["Lesson 1|茶|cha2|tea", "Lesson 1|水|shui3|water", "Lesson 2|猫|mao1|cat"]


def items(path):
    found = read_list(path)
    assert not found.problems
    return [f"{item.lesson}|{item.hanzi}|{item.pinyin}|{item.meaning}" for item in found.drill.items]


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for cells, row in zip(rows, table.rows, strict=True):
        for text, cell in zip(cells, row.cells, strict=True):
            cell.text = text
    return table


def test_a_workbook_with_merged_cells(tmp_path):
    book = openpyxl.Workbook()
    for row in BOOK:
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.active.merge_cells("A1:D1")
    book.active.merge_cells("A4:A5")
    book.save(tmp_path / "book.xlsx")
    assert items(tmp_path / "book.xlsx") == READ
    assert read_list(tmp_path / "book.xlsx").drill.title == "Our textbook"


def test_a_stray_cell_in_a_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "茶", "x"
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(TutorError, match="far from the others"):
        read_list(tmp_path / "book.xlsx")


def test_libreoffices_sheets_are_lessons(tmp_path):
    write_ods(tmp_path / "one.ods", {"Sheet1": BOOK})
    assert items(tmp_path / "one.ods") == READ
    write_ods(tmp_path / "two.ods", {"Drinks": [["Our drinks"], ["茶", "tea"]], "Pets": [[], ["猫", "cat"]]})
    assert items(tmp_path / "two.ods") == ["Drinks|茶|cha2|tea", "Pets|猫|mao1|cat"]


def test_a_word_table_with_merged_cells(tmp_path):
    document = docx.Document()
    table = add_table(document, BOOK)
    table.cell(0, 0).merge(table.cell(0, 3))
    table.cell(3, 0).merge(table.cell(4, 0))
    document.save(tmp_path / "book.docx")
    assert items(tmp_path / "book.docx") == READ


def test_word_tables_are_named_by_their_headings_and_other_text_is_told_of(tmp_path):
    document = docx.Document()
    for line in ("Our textbook", "Drinks"):
        document.add_heading(line)
    add_table(document, [["茶", "chá", "tea"]])
    for line in ("请读下面的词。", "Pets"):
        document.add_paragraph(line)
    add_table(document, [["cat", "猫"], ["dog", "狗 gxu3"]])
    document.save(tmp_path / "book.docx")
    found = read_list(tmp_path / "book.docx")
    assert (found.drill.title, found.drill.lessons) == ("Our textbook", ("Drinks", "Pets"))
    assert str(found.problems[0]).startswith("Table 2, row 2: “gxu3”")
    assert "left out: 1" in str(found.notes[0])


def test_a_document_with_no_table_is_read_by_its_lines_and_phonetic_guides(tmp_path):
    document = docx.Document()
    document.add_paragraph("茶\ttea")
    line = document.add_paragraph()
    ruby = "<w:ruby><w:rt><w:r><w:t>zhǎng</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>长</w:t></w:r></w:rubyBase></w:ruby>"
    line._p.append(parse_xml(f"<w:r {nsdecls('w')}>{ruby}</w:r>"))
    line.add_run("\tto grow")
    document.save(tmp_path / "lines.docx")
    assert items(tmp_path / "lines.docx") == ["|茶|cha2|tea", "|长|zhang3|to grow"]


@pytest.mark.parametrize("legacy", [True, False])
def test_an_anki_package(tmp_path, legacy):
    notes = [
        (
            "Book::L1",
            "noun",
            ["<b>茶</b>", "tea", "<span class=tone2>chá</span>", "[sound:cha.mp3]", "我喝茶。"],
        ),
        ("Book::L2", "", ["{{c1::长}}", "to grow<br>chief", "zhǎng&nbsp;", "", "他长高了。"]),
    ]
    write_apkg(
        tmp_path / "deck.apkg", ["Hanzi", "English", "Pinyin", "Audio", "Example"], notes, legacy=legacy
    )
    assert items(tmp_path / "deck.apkg") == ["Book/L1|茶|cha2|tea", "Book/L2|长|zhang3|to grow; chief"]


def test_ankis_basic_cards_may_face_either_way_and_their_media_may_be_large(tmp_path):
    notes = [("Words", "Week_1", ["zhǎng<br>to grow", "长"]), ("Words", "Week_2", ["chá<br>tea", "茶"])]
    write_apkg(tmp_path / "deck.apkg", ["Front", "Back"], notes, legacy=False)
    with zipfile.ZipFile(tmp_path / "deck.apkg", "a") as package:
        package.writestr("0", bytes(MAX_BYTES + 1))
    assert items(tmp_path / "deck.apkg") == ["Week 1|长|zhang3|to grow", "Week 2|茶|cha2|tea"]


@pytest.mark.parametrize("name", ["collection.anki2", "collection.anki21b", "content.xml"])
def test_a_damaged_file_is_refused(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "list", "w") as package:
        package.writestr(name, b"not what it should be" * 100)
    with pytest.raises(TutorError, match="damaged"):
        read_list(tmp_path / "list")


@pytest.mark.parametrize(
    ("names", "encoding"),
    [("Żak\nMüller\nŁoś", "cp1250"), ("김민수\n이서연", "cp949"), ("王小明\n李华", "gb18030")],
)
def test_a_table_of_names_is_read_too(tmp_path, names, encoding):
    (tmp_path / "class.csv").write_bytes(names.encode(encoding))
    assert [row.cells[0] for row in read_tables(tmp_path / "class.csv")[0].rows] == names.split()
