"""A class list survives being written as text and as a table."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovsegment_plugin.contract.class_file import read_classes, write_classes
from ovsegment_plugin.contract.class_lists import CLASS_LISTS
from ovsegment_plugin.contract.classes import TypedClass, class_list, class_table, parse_classes
from support import HOSTILE_NAMES

_letters = st.text("ab é木 ,;:|=@#\"'`<&+-.", min_size=1, max_size=8)
_text = st.sampled_from([*HOSTILE_NAMES, "a.csv", "name", "#aabbcc"]) | _letters.map(
    lambda text: " ".join(text.split())
).filter(bool)
_classes = st.lists(
    st.builds(
        TypedClass,
        _text,
        st.lists(_text, min_size=1, max_size=3, unique=True).map(tuple),
        st.none() | st.integers(0, 255),
        st.sampled_from(["", "ground", "above flat"]),
        st.sampled_from(["", "#12ab34", "#001122"]),
        st.sampled_from(["", "0.03m", "whole"]),
    ),
    min_size=1,
    max_size=4,
    unique_by=lambda typed: typed.name.casefold(),
)


@given(_classes)
def test_as_text(classes):
    assert read_classes(class_list(classes)) == classes


@given(_classes)
def test_as_a_table_with_no_formula(tmp_path_factory, classes):
    path = tmp_path_factory.getbasetemp() / "classes.csv"
    write_classes(path, classes)
    assert read_classes(str(path)) == classes
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)


@pytest.mark.parametrize("text", CLASS_LISTS.values(), ids=CLASS_LISTS)
def test_each_preset_tells_its_classes_apart(text):
    table = class_table(parse_classes(text))
    assert len({row.colour for row in table}) == len(table) > 2


@pytest.mark.parametrize(
    "summary_row", ["Total,75", "TOTAL:,", ",Summe", "Grand Total,75", "Total (2 rows),"]
)
def test_a_total_row_is_no_class(tmp_path, summary_row):
    (tmp_path / "a.csv").write_text(f"name,code\nroad,11\ntotal station,64\n{summary_row}\n")
    assert [entry.name for entry in read_classes(str(tmp_path / "a.csv"))] == [
        "road",
        "total station",
    ]


def test_a_class_named_total_survives_an_export(tmp_path):
    write_classes(tmp_path / "a.csv", parse_classes("road, Total"))
    assert read_classes(str(tmp_path / "a.csv")) == parse_classes("road, Total")
