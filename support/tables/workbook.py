"""Read a workbook's sheets, with their hidden rows and formulas never calculated."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

import python_calamine as calamine

from support.errors import InputError, suggestion
from support.tables.numbers import UNCALCULATED, Stored
from support.tables.sheets import PADDING, Row, Sheet, too_many

MAX_UNPACKED_MEGABYTES = 600
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
HIDDEN = re.compile(rb"""row [^>]*hidden=["'](?:1|true)""")
PLAIN_CELL = re.compile(rb'<c r="[^>]*>(?:<v>[^<]*</v>|<is><t>[^<]*</t></is>)</c>')
ANY_CELL = re.compile(rb'<c r="[^>]*(?<!/)>.*?</c>')
SHOWN = (calamine.SheetVisibleEnum.Visible, calamine.SheetTypeEnum.WorkSheet)


def sheets_of(content: bytes, wanted: object) -> list[Sheet]:
    """Return the sheet that is named, or all that are visible; OSError if broken."""
    try:
        return list(Workbook(content).sheets(wanted))
    except (BadZipFile, calamine.CalamineError) as error:
        raise OSError(error) from error


class Workbook:
    """An xlsx, ods or xls file. Rows count from 1, and columns from 0."""

    def __init__(self, content: bytes) -> None:
        archive = ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        most = MAX_UNPACKED_MEGABYTES
        if archive and sum(part.file_size for part in archive.infolist()) > most * 1e6:
            raise too_many(most, "megabytes when unpacked")
        self.book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        # What calamine does not tell: by sheet, the hidden rows, and for each column
        # the rows whose formulas may be stale.
        self.hidden: dict[str, list[int]] = defaultdict(list)
        self.formulas: dict[str, Any] = defaultdict(lambda: defaultdict(list))
        if not archive:
            self._look_in_xls(content)
        elif "content.xml" in archive.namelist():
            self._look_in_ods(archive.read("content.xml"))
        elif "xl/workbook.xml" in archive.namelist():
            self._look_in_xlsx({x: archive.read(x) for x in archive.namelist()})

    def sheets(self, wanted: object) -> Iterator[Sheet]:
        every, key = self.book.sheet_names, str(wanted).strip().casefold()
        names = [name for name in every if name.strip().casefold() == key]
        if wanted in (None, ""):
            about = self.book.sheets_metadata
            names = [x.name for x in about if (x.visible, x.typ) == SHOWN]
        if not names:
            hint = suggestion(wanted, every)
            raise InputError(f"There is no sheet {wanted!r}. {hint}")
        for name in names:
            note = f"The sheet is {name!r}." if len(every) > 1 else ""
            yield Sheet(name, self._rows(name), note, hidden=self.hidden[name])

    def _rows(self, name: str) -> Iterator[Row]:
        try:
            sheet = self.book.get_sheet_by_name(name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:  # in ods
            sheet = self.book.get_sheet_by_name(name, load_merged_cells=False)
            merged = []
        if sheet.start is None:
            return
        rows: Any = sheet.iter_rows(preserve_errors=True)
        rows = list(rows) if self.formulas[name] else rows
        places = {sheet.start[1] + at: at for at in range(sheet.width)}
        for column, numbers in self.formulas[name].items():
            held = [rows[n - 1] for n in numbers if n <= len(rows) and column in places]
            # Programs that cannot calculate leave the result empty, or write 0 for it.
            if not any(row[places[column]] for row in held):
                for row in held:
                    row[places[column]] = UNCALCULATED
        # A cell merged down over several rows shows its value in each of them.
        continued: dict[int, list[int]] = defaultdict(list)
        above: list[Any] = []
        for (first, column), (last, _) in merged:
            for number in range(first + 1, min(last, sheet.total_height) + 1):
                continued[number] += [places[column]] if column in places else []
        for number, row in enumerate(rows):
            for at in continued.get(number, []):
                row[at] = above[at]
            yield tuple(map(_text, row))
            above = row

    def _look_in_xlsx(self, parts: dict[str, bytes]) -> None:
        sheets = [parts[name] for name in parts if name.startswith("xl/worksheets/")]
        # A program that cannot calculate asks the spreadsheet to, on opening the file.
        asks = re.search(rb'fullCalcOnLoad="(1|true)', parts["xl/workbook.xml"])
        stale = any((b"</f>" if asks else b"</f></c>") in xml for xml in sheets)
        if not stale and not any(b"hidden" in x and HIDDEN.search(x) for x in sheets):
            return
        import openpyxl

        # openpyxl is slow, so it gets a copy without the cells that tell us nothing.
        with ZipFile(copy := io.BytesIO(), "w") as zipped:
            for name, xml in parts.items():
                zipped.writestr(name, (PLAIN_CELL if stale else ANY_CELL).sub(b"", xml))
        with warnings.catch_warnings(action="ignore"):  # of styles that it would drop
            book = openpyxl.load_workbook(copy)
        for sheet in book.worksheets:
            rows = sheet.row_dimensions
            self.hidden[sheet.title] = [n for n in rows if rows[n].hidden]
            # iter_rows would make a cell for every gap.
            for (number, column), cell in sheet._cells.items():
                if stale and cell.data_type == "f":
                    self.formulas[sheet.title][column - 1].append(number)

    def _look_in_ods(self, xml: bytes) -> None:
        if not re.search(rb'visibility="(collapse|filter)', xml):
            return
        for sheet in ElementTree.fromstring(xml).iter(f"{ODS}table"):
            end, hidden = 1, self.hidden[sheet.get(f"{ODS}name", "")]
            for row in sheet.iter(f"{ODS}table-row"):
                start, end = end, end + int(row.get(f"{ODS}number-rows-repeated", 1))
                if row.get(f"{ODS}visibility", "visible") != "visible":
                    hidden += range(start, min(end, 2**20))

    def _look_in_xls(self, content: bytes) -> None:
        import xlrd

        log = io.StringIO()
        for sheet in xlrd.open_workbook(
            file_contents=content, formatting_info=True, logfile=log
        ):
            rows = sheet.rowinfo_map
            self.hidden[sheet.name] = [at + 1 for at in rows if rows[at].hidden]


def _text(value: Any) -> str:
    if type(value) in (float, int):
        return Stored(repr(value).removesuffix(".0"))
    if isinstance(value, bool):
        return str(value).upper()
    text = value.value if isinstance(value, calamine.CellError) else str(value)
    return text.strip(PADDING)
