"""The same table, saved as different people and programs would save it."""

import pandas as pd
import pytest
import xlwt

from support.errors import InputError
from support.tables import read_table

HEADER = ["plant", "year", "fuel", "power"]
ROWS = [
    ["NA", 2020, 1234.5, 7.25],
    ["007", 2020, 20.0, 3.5],
    ["Zürich", 2021, 0.125, 11.0],
]
KINDS = {"plant": "label", "year": "period", "fuel": "positive", "power": "positive"}
PLAIN = "".join(",".join(map(str, row)) + "\n" for row in [HEADER, *ROWS])
GERMAN = PLAIN.replace(",", ";").replace(".", ",")


def assert_read(path, rows=ROWS, **settings):
    table = read_table(path, KINDS, **settings)
    assert table.to_numpy().tolist() == rows
    assert read_table(path, **settings).iloc[:, :4].to_numpy().tolist() == rows
    return table


TEXTS = {
    "plain": PLAIN,
    "windows lines": PLAIN.replace("\n", "\r\n"),
    "old mac lines": PLAIN.replace("\n", "\r"),
    "tabs": PLAIN.replace(",", "\t"),
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1234,5", "1.234,5"),
    "thousands spaces": GERMAN.replace("1234,5", "1\u202f234,5"),
    "thousands commas": PLAIN.replace("1234.5", '"1,234.5"'),
    "separator line": "sep=;\n" + GERMAN,
    "title": "Fuel and power, by plant, 2020\n\n" + PLAIN,
    "groups": "Who,,How much,\n" + PLAIN,
    "units": PLAIN.replace("power\n", "power\n,,t,GWh\n"),
    "empty rows": PLAIN.replace("\n", "\n,,,\n\n"),
    "notes": PLAIN + "Source: our survey, 2022\nProvisional\n",
    "note set apart": PLAIN + "\nProvisional,,,\n",
    "total": PLAIN + "Total,,1254.625,21.75\n",
    "rounded total": PLAIN + "合计,,1255,21.8\nSource: survey\n",
    "average": PLAIN + "Average,,418.2,7.25\n",
    "subtotal": PLAIN.replace("Zürich", "2020 total,2020,1254.5,10.75\nZürich"),
    "header again": PLAIN.replace("Zürich", ",".join(HEADER) + "\nZürich"),
    "spaces": PLAIN.replace(",", " , "),
    "upper case": PLAIN.replace("plant,year", "PLANT,Year"),
    "last separator": PLAIN.replace("\n", ",\n"),
    "rare remark": PLAIN.replace("power", "power,remark").replace("3.5", "3.5,new"),
}


@pytest.mark.parametrize("variant", TEXTS)
def test_text_variants_give_the_same_table(saved, variant):
    assert_read(saved(TEXTS[variant]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_western_encodings(saved, encoding):
    assert_read(saved(PLAIN, encoding))


def test_gbk(saved):
    path = saved("省份,能源\n北京市,1\n河北省,2\n", "gbk")
    assert read_table(path)["省份"].tolist() == ["北京市", "河北省"]
    assert "as GB18030" in read_table(path).attrs["notes"][0]


def test_an_encoding_in_doubt_is_named_with_its_remedy(saved):
    # These bytes are as valid in Windows-1252, which the Latin names suggest.
    path = saved("列0,列1\n" + "Algeria,1990\nArgentina,1991\n" * 99, "gbk")
    with pytest.raises(InputError, match="looks garbled.*encoding: gbk"):
        read_table(path, ["列0"])
    assert read_table(path, ["列0"], encoding="gbk")["列0"].iloc[0] == "Algeria"


def test_valid_utf8_is_never_taken_for_another_encoding(saved):
    path = saved("x\n" + "−620.5\n310\n" * 6)
    assert read_table(path)["x"].tolist() == [-620.5, 310] * 6


def test_a_named_encoding_is_used(saved):
    path = saved("town,x\nŁódź,1\n", "cp1250")
    assert read_table(path, reading="encoding: cp1250")["town"].item() == "Łódź"
    with pytest.raises(InputError, match="not text in utf-8"):
        read_table(path, encoding="utf-8")


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_workbooks_keep_the_users_row_numbers(tmp_path, suffix):
    path = tmp_path / f"data.{suffix}"
    pd.DataFrame(ROWS, columns=HEADER).to_excel(
        str(path), index=False, startrow=3, startcol=2
    )
    assert assert_read(path).index.tolist() == [5, 6, 7]


def test_xls(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for number, row in enumerate([HEADER, *ROWS]):
        for at, value in enumerate(row):
            sheet.write(number, at, value)
    book.save(tmp_path / "data.xls")
    assert_read(tmp_path / "data.xls")


def test_numbers_stored_as_text_beside_real_ones(workbook):
    rows = [["NA", "2020", "1234,5", 7.25], ["007", 2020, 20, "3,5"], ROWS[2]]
    assert_read(workbook(data=[HEADER, *rows]))


def test_a_merged_cell_covers_its_rows(workbook):
    rows = [[None, *row] for row in [HEADER, *ROWS]]
    assert_read(workbook(data=[[], *rows], merge="C3:C4"))


def test_the_sheet_with_the_table_is_found(workbook):
    assert_read(workbook(about=[["Read me"], ["A survey"]], data=[HEADER, *ROWS]))


def test_rival_sheets_must_be_settled(workbook):
    path = workbook(old=[HEADER, ROWS[0]], new=[HEADER, *ROWS])
    with pytest.raises(InputError, match="'old' and 'new'.*Set sheet"):
        read_table(path, KINDS)
    with pytest.raises(InputError, match="Did you mean 'new'"):
        read_table(path, sheet="neww")
    assert_read(path, sheet="NEW")


def test_a_column_without_a_name_is_not_lost(saved):
    table = read_table(saved(PLAIN.removeprefix("plant")))
    assert table["column 1"].tolist() == ["NA", "007", "Zürich"]


def test_a_first_row_of_data_is_no_header(saved):
    with pytest.raises(InputError, match="row 1 holds numbers"):
        read_table(saved(PLAIN.partition("\n")[2]))


def test_header_row_can_be_given(saved):
    path = saved("a,b,c,d\n" + PLAIN)
    assert assert_read(path, header_row=2).index.tolist() == [3, 4, 5]


def test_what_is_left_out_is_recorded_and_logged(saved, caplog):
    table = read_table(saved(TEXTS["rounded total"]))
    assert sorted(gap["rows"] for gap in table.attrs["left_out"]) == [[5], [6]]
    assert "left out row 5: a total" in caplog.text


def test_an_unlabelled_total_must_be_settled(saved):
    path = saved("unit,x,y\nA,1,5\nB,2,9\nC,4,3\nD,9,1\nEarth,16,18\n")
    with pytest.raises(InputError, match="row 6 is the sum.*totals: drop"):
        read_table(path)
    assert len(read_table(path, totals="drop")) == 4
    assert len(read_table(path, totals="keep")) == 5


def test_a_total_for_each_year_is_found(saved):
    rows = [
        f"{u},{y},{x + y - 2020},{x}"
        for y in (2020, 2021)
        for u, x in ["A1", "B2", "C4"]
        for x in [int(x)]
    ]
    text = "\n".join([",".join(HEADER), *rows, "Land,2020,7,7", "Land,2021,10,7"])
    with pytest.raises(InputError, match="rows 8 and 9 is the sum"):
        read_table(saved(text), KINDS)


def test_a_firm_called_total_is_not_dropped_unasked(saved):
    path = saved("firm,x,y\nShell,10,5\nTotal,7,9\nEni,4,3\n")
    with pytest.raises(InputError, match="row 3 is labelled as a total"):
        read_table(path)
    assert "Total" in read_table(path, totals="keep")["firm"].tolist()


def test_a_category_called_average_is_no_total(saved):
    path = saved("rating,x\ngood,1\naverage,2\npoor,3\n")
    assert len(read_table(path, {"rating": "feature", "x": "feature"})) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (PLAIN.split("\n")[0], "no data below the header"),
        (PLAIN.replace("1234.5", "1,234.5"), "more cells than column names in row 2"),
        (PLAIN.replace("20.0,", ""), "fewer cells than column names in row 3"),
        (PLAIN.replace("007", '"007'), "Row 3 has a quotation mark"),
        (PLAIN + "Oslo,,,\n", "'fuel' has no value in row 5"),
        (PLAIN.replace("fuel", "fuell"), "no column 'fuel'. Did you mean 'fuell'"),
        (PLAIN.replace("power", "fuel"), "2 columns are called 'fuel'"),
        ("PK\x03\x04 and no more", "Cannot open data.csv"),
    ],
)
def test_a_broken_file_gets_its_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(text), KINDS)


def test_a_misspelt_file_gets_a_suggestion(saved):
    with pytest.raises(InputError, match="Did you mean 'data.csv'"):
        read_table(saved(PLAIN).with_name("dta.csv"))


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("sheets.MAX_CELLS", "cells"),
        ("sheets.MAX_MEGABYTES", "megabytes,"),
        ("workbook.MAX_UNPACKED_MEGABYTES", "when unpacked"),
    ],
)
def test_limits_refuse(workbook, monkeypatch, limit, message):
    monkeypatch.setattr(f"support.tables.{limit}", 0.001)
    with pytest.raises(InputError, match=message):
        read_table(workbook(data=[HEADER, *ROWS]))
