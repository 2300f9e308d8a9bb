"""Small files that would expand past memory. One process reads them all, under a cap that none would fit in."""

import io
import json
import re
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from workbooks import edited, saved, shared_strings, workbook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap is set through /proc and RLIMIT_AS")
PROGRAM = """
import json, logging, re, resource, sys
import pyarrow.parquet
from rademacher import InputError, read_table
from rademacher._tables import intake
from rademacher._tables.formats import parquet

logging.disable()
used = 1024 * int(re.search(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[1])
resource.setrlimit(resource.RLIMIT_AS, (used + 600 * 2**20,) * 2)
for path, options in json.load(sys.stdin):
    try:
        print("read", read_table(path, **options).shape, flush=True)
    except InputError as error:
        print(error.code, error, flush=True)
"""
SETTINGS = {"ARROW_DEFAULT_MEMORY_POOL": "system", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
SMALL = [["a"], [0.5], [1.5], [2.5]]
FAR = "too_large .*as far as row 1,048,576 and column 16,384.*limit of 25,000,000 cells.*stray cell"
TOO_MUCH_TEXT = "too_large .*limit of 2,000,000,000 bytes"


def far_cell(*, has_table_before=False):
    book = openpyxl.Workbook()
    for row in SMALL:
        book.active.append(row)
    far = book.create_sheet("far") if has_table_before else book.active
    far["A1"], far["XFD1048576"] = "a", 2
    return saved(book.save)


def one_text_many_times():
    data = shared_strings(workbook(One=[["a", "b"], *[[0.5, "long"]] * 10_000]))
    return edited(data, b"long", b"x" * 10**6, "sharedStrings")


def unplaced_cells():
    rows = b'<row r="1048576">' + b"<c/>" * 16_383 + b"<c><v>1</v></c></row></sheetData>"
    return edited(workbook(One=SMALL), b"</sheetData>", rows)


def open_document(n_rows, n_columns, text="x"):
    cell = '<table:table-cell table:number-columns-repeated="{}" office:value-type="{}" {}><text:p>{}</text:p>'
    cells = cell.format(n_columns, "string", "", text), cell.format(1, "float", 'office:value="0.5"', 0.5)
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-cell></table:table-row>'
    rows = row.format(n_rows, cells[0]) + row.format(3, cells[1])
    rows += '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="One">{rows}</table:table>'
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    return buffer.getvalue()


def coded_text(n_rows=10_000, *, in_lists=False, **options):
    text = pa.DictionaryArray.from_arrays(np.zeros(n_rows, np.int32), ["x" * 10**6])
    text = pa.ListArray.from_arrays(np.arange(n_rows + 1), text) if in_lists else text
    table = pa.table({"a": np.full(n_rows, 0.5), "answer": text})
    options = {"store_schema": False, "write_statistics": False, "dictionary_pagesize_limit": 2**30} | options
    return saved(lambda file: pq.write_table(table, file, compression="zstd", **options))


def prefixed_text():
    """Each value is stored as the length that it shares with the one before."""
    table = pa.table({"answer": pa.chunked_array([pa.array(["x" * 10**6] * 10)] * 250)})
    options = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY", "write_statistics": False}
    return saved(lambda file: pq.write_table(table, file, compression="zstd", **options))


def array_header(dtype, shape):
    header = {"descr": dtype, "fortran_order": False, "shape": shape}
    return saved(lambda file: np.lib.format.write_array_header_1_0(file, header))


CASES = {
    "a far cell": (far_cell, {}, FAR),
    "a far cell and no dimension": (lambda: edited(far_cell(), rb"<dimension[^>]*>", b""), {}, FAR),
    "a far cell and a small dimension": (lambda: edited(far_cell(), b":XFD1048576", b":A3"), {}, FAR),
    "a far cell with no place": (unplaced_cells, {}, FAR),
    "a far cell on another sheet": (lambda: far_cell(has_table_before=True), {}, r"read \(3, 1\)"),
    "a large dimension": (lambda: edited(far_cell(), b"<v>2</v>", b""), {}, r"read \(3, 1\)"),
    "shared texts": (one_text_many_times, {}, TOO_MUCH_TEXT),
    "a false count of shared texts": (
        lambda: edited(shared_strings(workbook(One=SMALL)), rb'Count="1', b'Count="1000000000', "Strings"),
        {},
        r"read \(3, 1\)",
    ),
    "an OpenDocument sheet": (lambda: open_document(1, 1), {}, r"read \(3, 1\)"),
    "repeated rows": (lambda: open_document(1_048_576, 16_384), {}, FAR),
    "repeated text": (lambda: open_document(100, 100, "x" * 10**6), {}, TOO_MUCH_TEXT),
    "coded text": (coded_text, {}, "too_large .*column 'answer'.*limit of 2,000,000,000 bytes"),
    "a categorical": (lambda: coded_text(store_schema=True), {}, TOO_MUCH_TEXT),
    "coded text, excluded": (coded_text, {"exclude": "answer"}, r"read \(10000, 1\)"),
    "coded text, not chosen": (coded_text, {"columns": "a"}, r"read \(10000, 1\)"),
    "coded text in lists": (lambda: coded_text(in_lists=True), {}, r"read \(10000, 1\)"),
    "coded text within the limit": (lambda: coded_text(1500), {}, "too_large .*does not fit in the memory"),
    "prefixed text": (prefixed_text, {}, TOO_MUCH_TEXT),
    "an array of long texts": (lambda: array_header("<U1000000", (2500,)), {}, TOO_MUCH_TEXT),
    "an array of empty texts": (lambda: array_header("<U0", (10**7, 20)), {}, "too_large .*25,000,000 cells"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder, jobs = tmp_path_factory.mktemp("limits"), []
    for at, (make, options, _) in enumerate(CASES.values()):
        (path := folder / str(at)).write_bytes(make())
        assert path.stat().st_size < 200_000
        jobs.append((str(path), options))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in SETTINGS.items():
            patch.setenv(name, value)
        done = subprocess.run(
            [sys.executable, "-c", PROGRAM], input=json.dumps(jobs), capture_output=True, text=True
        )
    assert done.returncode == 0, (done.stdout, done.stderr[:2000])
    return dict(zip(CASES, done.stdout.splitlines(), strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_a_small_file_cannot_fill_memory(outcomes, name):
    assert re.match(CASES[name][2], outcomes[name]), outcomes[name]
