import struct
import zipfile

import openpyxl
import pytest

from core import read_points
from core.files.tables import open_table

ROWS = [
    ["age", "income", "owner"],
    [31, 52000.5, "yes"],
    [45, None, "no"],
    [28, "31000", "no"],
    [60, 1e5, "yes"],
]
CLEAN = [[31, 52000.5], [28, 31000], [60, 1e5]]


def write_xlsx(path, **far_cells):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active["A1"] = "A survey of owners"
    sheet = book.create_sheet("2024")
    for row in [["Owners"], [], *ROWS]:
        sheet.append([None, *row])
    for place, value in far_cells.items():
        sheet[place] = value
    book.save(path)
    return path


def write_ods(path, rows, after=""):
    def cell(value):
        if isinstance(value, tuple):
            text, span = value
            return cell(text).replace(" ", f' table:number-rows-spanned="{span}" ', 1)
        if value is ...:
            return "<table:covered-table-cell/>"
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        number = "" if value is None else f' office:value-type="float" office:value="{value}"'
        return f"<table:table-cell{number}/>"

    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{urn}:{name}:1.0"' for name in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{urn}:manifest:1.0"/>')
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
            f"{body}{after}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def write_xlsb(path, cells):
    def record(kind, data=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(data)]) + data

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    rows = b"".join(
        record(0, struct.pack("<I13x", row)) + record(5, struct.pack("<I4xd", column, value))
        for (row, column), value in cells.items()
    )
    link = '<Relationships><Relationship Id="r" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", link.format(kinds + "officeDocument", "xl/workbook.bin"))
        archive.writestr("xl/_rels/workbook.bin.rels", link.format(kinds + "worksheet", "worksheets/s.bin"))
        sheets = record(156, bytes(8) + wide("r") + wide("S")) + record(144)
        archive.writestr("xl/workbook.bin", sheets + record(157) + record(132))
        archive.writestr(
            "xl/worksheets/s.bin", record(148, bytes(16)) + record(145) + rows + record(146) + record(130)
        )
    return path


def repeated(rows, columns, cell=""):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}" {cell}/></table:table-row>'
    )


def test_the_sheet_with_data_is_found_behind_a_cover(tmp_path):
    table = open_table(path := write_xlsx(tmp_path / "a.xlsx"))
    assert (table.sheet_names, table.format.sheet) == (("Notes", "2024"), "2024")
    for points in (table.points(), read_points(path, sheet=1), read_points(path, sheet="2024")):
        assert (points.X.tolist(), points.y.tolist(), points.left_out) == (CLEAN, [1, 0, 1], 1)
    with pytest.raises(ValueError, match="'Notes', '2024'"):
        read_points(path, sheet="2025")


def test_a_fault_is_given_the_row_that_the_spreadsheet_shows(tmp_path):
    with pytest.raises(ValueError, match="Row 6, column “income”: “lots”"):
        read_points(write_xlsx(tmp_path / "a.xlsx", C6="lots"))


def test_opendocument_with_the_empty_rows_that_libreoffice_adds(tmp_path):
    points = read_points(write_ods(tmp_path / "a.ods", ROWS, repeated(1_048_000, 1024)))
    assert (points.X.tolist(), points.axis_names, points.left_out) == (CLEAN, ("age", "income"), 1)


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    with pytest.raises(ValueError, match="stray cell"):
        read_points(write_xlsx(tmp_path / "a.xlsx", XFD1048576=1))


def test_opendocument_that_repeats_a_cell_without_end_is_refused(tmp_path):
    filled = repeated(30_000, 1000, 'office:value-type="float" office:value="1"')
    with pytest.raises(ValueError, match="spans 30,005,000 cells"):
        read_points(write_ods(tmp_path / "a.ods", ROWS, filled))


def test_a_workbook_that_is_cut_short_is_refused(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx")
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(ValueError, match="damaged"):
        read_points(path)


def test_a_binary_workbook_is_read_unless_a_cell_strays(tmp_path):
    table = [[1.5, 2.5, 0], [3.5, 0.5, 1]]
    cells = {(row, column): table[row][column] for row in range(2) for column in range(3)}
    assert read_points(write_xlsb(tmp_path / "a.xlsb", cells)).X.tolist() == [[1.5, 2.5], [3.5, 0.5]]
    with pytest.raises(ValueError, match="spans 17,179,869,184 cells"):
        read_points(write_xlsb(tmp_path / "a.xlsb", cells | {(2**20 - 1, 2**14 - 1): 1}))


def test_a_class_that_is_merged_down_its_group_belongs_to_each_row(tmp_path):
    rows = [["kind", "a", "b"], ["cat", 1, 2.5], [None, 2.5, 3], [None, 2, 4], ["dog", 7, 8], [None, 9, 7]]
    book = openpyxl.Workbook()
    for row in [[], ["Pets"], *rows, [None, 5, 5]]:
        book.active.append([None, *row])
    for cells in ("B2:D2", "B4:B6", "B7:B8"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "merged.xlsx")
    for row, kind in zip(rows[1:], [("cat", 3), ..., ..., ("dog", 2), ...], strict=True):
        row[0] = kind
    write_ods(tmp_path / "merged.ods", [[None, *row] for row in [[], *rows, [None, 5, 5]]])
    for name in ("merged.xlsx", "merged.ods"):
        points = read_points(tmp_path / name)
        assert (points.axis_names, points.class_names) == (("a", "b"), ("cat", "dog"))
        assert (points.y.tolist(), points.left_out) == ([0, 0, 0, 1, 1], 1)
