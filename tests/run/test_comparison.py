"""The page that compares variants says what changed, and sets like beside like."""

from bs4 import BeautifulSoup

from envirobook.chapters import find_chapter
from envirobook.runs.compare import compare_rows, comparison_html


def variant(median="0.5", scores=None, measure="Score in 2016", **settings):
    return {
        "headline": "<b>x</b> is last.",
        "settings": settings,
        "outcomes": {"Median": median, "Last": "A", "Growth": "+1%"},
        "by_row": [measure, scores or {"A": 0.1, "B": 0.5, "C": 0.9}],
    }


def words(varied, *variants):
    found = dict(zip("abcd", variants, strict=False))
    settings = {label: dict.fromkeys(varied, label) for label in found}
    page = comparison_html(find_chapter("dea_sbm"), settings, found)
    return " ".join(BeautifulSoup(page, "html.parser").body.get_text(" ").split())


def test_it_opens_with_what_changed():
    text = words(["returns"], variant(), variant("0.7"))
    assert "matters: it changes 1 of the 3 main" in text
    assert text.index("0.5 0.7") < text.index("not prove them firm") < text.index("+1%")
    assert "<b>x</b> is last." in text
    assert "changes none of the 3" in words(["model"], variant(), variant())


def test_a_setting_without_effect_proves_nothing():
    text = words(["seed"], variant(seed=None), variant(seed=None))
    assert "seed has no effect" in text and "matters" not in text


def test_cases_are_matched_by_name_and_by_measure():
    shuffled = variant(scores={"C": 0.9, "B": 0.8, "A": 0.2, "D": 1})
    rows = compare_rows({"a": variant(), "b": shuffled, "c": variant(measure="β")})
    assert rows.widest.to_dict("split")["data"] == [[0.5, 0.8], [0.1, 0.2]]
    assert (rows.shared, rows.differing, rows.agreement.tolist()) == (3, 2, [1, 1])
    assert compare_rows({"a": variant(), "b": variant(measure="β")}) is None


def test_a_result_that_one_run_lacks_has_changed():
    short = variant() | {"outcomes": {"Median": "0.5", "Last": "A"}}
    text = words(["model"], short, variant())
    assert "changes 1 of the 3" in text and "Growth – +1%" in text
