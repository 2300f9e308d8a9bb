"""The public ways in."""

import logging
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from rademacher._core.options import switch, whole_number
from rademacher._core.table import Table
from rademacher._core.types import Cells
from rademacher._core.writing import FilePath, require_path
from rademacher._tables.options import MAX_CELLS, Purpose, Reading, each

if TYPE_CHECKING:
    import pandas as pd

_Names = str | Iterable[str]


def read_table(
    path: FilePath,
    *,
    features: bool = False,
    columns: _Names = (),
    exclude: _Names = (),
    index: str | None = None,
    long: tuple[str, str, str] | None = None,
    transpose: bool | None = None,
    text: _Names = (),
    sheet: str | None = None,
    table: int | None = None,
    skip: int | None = None,
    header: bool | None = None,
    dates: Literal["day-first", "month-first", "year-first"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    na: Cells = (),
    not_na: Cells = (),
    max_cells: int = MAX_CELLS,
) -> "pd.DataFrame":
    r"""Read a CSV, Excel, Parquet or other table as numbers, with one column a candidate.

    A candidate is one of the things to compare, such as a strategy or a model. The reader finds the header,
    the dates and the decimal mark, skips titles and totals, and makes a long table wide. It leaves a note of
    all that it set right. It refuses what can be read in two ways, and it never fills in a value. The guide
    *Input files* says how each column gets its role.

    Every command reads its file in this way, and has a flag for each option from `columns` on.

    Parameters
    ----------
    path : str or path-like
        The file, which may be gzipped. `"-"` is standard input.
    features : bool, default False
        Read the features of a model, as the commands `shuffle` and `assess` do. Text columns are then kept,
        dates may repeat, and the rows keep their order.
    columns : str or list of str, optional
        The columns to use, or the candidates of a long table. Letter case and spacing may differ from the
        file's. The flag is `--column`, once for each.
    exclude : str or list of str, optional
        Columns or candidates to leave out. They may hold anything.
    index : str, optional
        The column of dates or items. Items with `features` that also have dates get those as a second level.
    long : (str, str, str), optional
        For a long table, the columns that hold the date or item, the candidate and the value.
    transpose : bool, optional
        Whether the candidates are the rows.
    text : str or list of str, optional
        Columns to read as text. Naming the column of row labels also keeps a row such as "Mean".
    sheet : str, optional
        The sheet of a workbook. The default is the first with values.
    table : int, optional
        Which of several stacked tables to read, counting from 1. The default is the first with values.
    skip : int, optional
        How many lines lie above the table.
    header : bool, optional
        Whether the table starts with the names of its columns.
    dates : {"day-first", "month-first", "year-first"}, optional
        How to read a date such as 01/02/03.
    decimal : {"point", "comma"}, optional
        The decimal mark.
    na : str, float or list of them, optional
        Further values that mean a missing cell.
    not_na : str, float or list of them, optional
        Values to keep although they look like a code for missing, such as -999.
    max_cells : int, default 250,000,000
        Refuse a larger file before parsing it. Rows are limited to 50 million, and columns to a hundredth of
        this number. A workbook may have a tenth of it, counted out to its last filled cell. Reading a CSV
        file takes about 40 to 60 bytes of memory a cell, so lower the limit on a small machine.

    Returns
    -------
    pandas.DataFrame
        Floats, with NaN for missing cells. The index is the dates, oldest first, or else the items' labels.

        `attrs["notes"]` lists the notes, each as a dictionary of the fields of `Note`. They are also logged
        as warnings to the `rademacher` logger, and `audit` and `leaderboard` repeat them. Only the log quotes a
        skipped line. `attrs["not_na"]` carries that option to those calls. `attrs` also carries the columns of
        labels, such as a topic, and a long table's values for each seed, which `leaderboard` counts as noise.

    Raises
    ------
    InputError
        If the file cannot be read, has a cell that cannot be used, or is ambiguous. The message names the line,
        the column and the option that settles it. Also if the file is past `max_cells`, or expands to more than
        8 GB, or to 2 GB for a workbook.

    See Also
    --------
    read_runs : The logs of an evaluation harness.

    Notes
    -----
    These forms are read:

    Files
        CSV, TSV, Excel, OpenDocument, Parquet, NumPy ``.npy``, JSON Lines, R's ``write.table``, and ARFF that
        is not sparse, weighted or relational. A workbook's formula with no stored result is missing.
    Text
        UTF-8, UTF-16 with a byte-order mark, or Windows-1252. Commas, semicolons, tabs or bars part the cells.
    Numbers
        `1,5`, `1,234.5`, `1.2%` (as 0.012), `(0.4)`, `−0.4`, `$3`, `true`, `false`, and `0.81 ± 0.02` (as
        0.81). A row of units rescales nothing.
    Grades
        C/I, yes/no, PASS/FAIL and correct/incorrect, as 1 and 0. Inspect's P is 0.5.
    Missing values
        An empty cell, `NA`, `NaN`, `null`, a spreadsheet's error, and among numbers `-` or `.`.
    Dates
        ISO, day first, month first, English month names, `2024Q1`, `YYYYMM`, `YYYYMMDD`, spreadsheet serials
        and Unix time. A column of dates and a column of times are joined.

    A long table's scores for one item and model are averaged if a seed numbers them, or if every pair repeats
    and nothing tells them apart. If a column such as `metric` does, the table is refused. Predictions and
    returns are never averaged. A leaderboard leaves out a column such as `Average` if it is the others' mean or
    sum. Labels that differ by a slip, as "yes." does from "yes", are refused unless `text` names their column.

    Of scikit-learn's ``cv_results_``, the flag `--score` picks one of several scores, and a halving search is
    refused. Of price bars, `columns` may name another field, such as Open. An experiment tracker's table is
    read if each method has several seeds and `long` names its columns.

    A frame that you give to `audit` or `leaderboard` differs from its file in a few ways. `NA` in text is a
    word. With an index and nothing but numbers it is wide, unless it has columns such as `model` and `score`.
    Whole numbers in its index are dates only under a name such as `year`, or as `YYYYMM` or `YYYYMMDD`. The
    labels and seeds in `attrs` follow when you select, reorder, rename or rescale. If they no longer match the
    cells, as after rounding means over seeds, the frame is refused.

    The codes of the notes, by what they tell you:

    Which rows were skipped
        `rows_above`, `rows_below`, `empty_rows`, `units_row`, `summary_row`
    There is, or should be, more in the file
        `more_tables`, `more_sheets`, `maybe_cut_short`, `uncomputed_formulas`
    How the names and the shape were read
        `header_rows`, `no_header`, `numbered_header`, `long_table`
    How a known export was read
        `cv_results`, `failed_candidates`, `prices`, `trades`, `interval_columns`
    Which repeats went into each mean
        `repeats_averaged`, `empty_repeats`
    Which columns were used, and as what
        `row_labels`, `text_columns`, `mixed_column`, `features`
    How cells were read
        `percent`, `text_as_numbers`, `missing_code`, `kept_code`, `missing_text`, `spread_dropped`,
        `nested_as_text`, `grades`, `failed_scores`
    How dates were read
        `numbered_dates`, `monthly_dates`, `labels_as_dates`, `unread_dates`, `utc`, `sorted_by_date`
    Something was kept that may not be data
        `possible_missing_code`, `possible_labels`, `possible_summary_row`, `summary_column`, `maybe_transposed`

    Examples
    --------
    >>> from pathlib import Path
    >>> import rademacher as rd
    >>> _ = Path("returns.csv").write_text("Date;fast;slow\n16.01.2024;-0,4;0,1\n15.01.2024;1,2;#N/A\n")
    >>> returns = rd.read_table("returns.csv")
    >>> returns.to_dict("list")
    {'fast': [1.2, -0.4], 'slow': [nan, 0.1]}
    >>> [note["code"] for note in returns.attrs["notes"]]
    ['sorted_by_date']
    """
    from rademacher._tables.intake import read_file

    require_path("path", path)
    purpose = Purpose("cases" if switch("features", features) else "any", missing=True)
    reading = Reading(
        columns=each(columns),
        exclude=each(exclude),
        index=None if index is None else str(index),
        long=None if long is None else each(long),
        transpose=transpose,
        text=each(text),
        sheet=None if sheet is None else str(sheet),
        table=table,
        skip=skip,
        header=header,
        dates=dates,
        decimal=decimal,
        na=each(na),
        not_na=each(not_na),
        max_cells=max_cells,
    )
    found = read_file(os.fspath(path), reading, purpose)
    frame = _announced(found, reading)
    for ids in found.aside.values():  # the `index` of dated features
        frame = frame.set_index([ids, frame.index])
    return frame


def read_runs(
    path: FilePath | Iterable[FilePath],
    *,
    task: _Names | None = None,
    score: _Names | None = None,
    filter: _Names | None = None,
    groups: str | None = None,
    weights: str | None = None,
    total: int | None = None,
    exclude: _Names = (),
    index: str | None = None,
    not_na: Cells = (),
    max_cells: int = MAX_CELLS,
) -> "pd.DataFrame":
    r"""Read the logs of evaluation runs, with one row an item and one column a model.

    It reads the logs of Inspect, lm-evaluation-harness, HELM, promptfoo, SWE-bench and trec_eval, or one table
    for each model. Items are matched by id, and an item's epochs or repeats are averaged. Shards are joined,
    and runs of one model with other settings get a column each. The frame carries the clusters, weights and
    seeds that the logs declare, and `leaderboard` uses them. The guide *Evaluation runs* has the rules.

    Parameters
    ----------
    path : path-like or list of path-like
        Files, or folders to search at any depth. Name the files to use an earlier run.
    task : str or list of str, optional
        The tasks, or groups of tasks, to read. The default is all of them, if every model ran each and their
        scores are comparable.
    score : str or list of str, optional
        The scorer, metric or column. It is needed where a task has several, and its log prefers none.
    filter : str or list of str, optional
        The filter of lm-evaluation-harness, the split of HELM or the reducer of Inspect. It is needed where a
        task has several.
    groups : str, optional
        The key of the items' metadata that says which belong together, in place of any that the log declares.
    weights : str, optional
        The key that says how much each item counts, in place of the log's own weights.
    total : int, optional
        The number of items in the benchmark, for runs that list only those that passed.
    exclude : str or list of str, optional
        Models to leave out.
    index : str, optional
        In a model's own table, the column that names the items. The default is one named like an id.
    not_na : float or list of float, optional
        In a model's own table, values to keep although they look like a code for missing, such as -1.
    max_cells : int, default 250,000,000
        Refuse more scores than this.

    Returns
    -------
    pandas.DataFrame
        Scores, with NaN where a model has none for an item. With several tasks the index has the levels "task"
        and "item", and `leaderboard` takes each task for a benchmark. Notes are logged and kept in
        `attrs["notes"]`, as by `read_table`.

    Raises
    ------
    InputError
        If a choice is open, in which case the message lists the tasks, scores and filters on offer. Also if no
        run can be read, or if the runs' items differ.

    See Also
    --------
    read_table : One table that holds every model.

    Notes
    -----
    Each tool's logs are read in this way:

    Inspect
        A score is a scorer, or `scorer.key`, and by default the task's headline. The `cluster` of `stderr` or
        `ci` gives the groups, and ``grouped(all="groups")`` gives them equal shares. A sample that errored has
        no score, unless `score_on_error` gave it one. An invalidated log has not finished.
    lm-evaluation-harness
        Items go by `doc_id`, and the keys of their metadata are the fields of `doc`. A group such as `mmlu` is
        one benchmark, weighted as its `weight_by_size` says. ``groups="subtask"`` treats its tasks as a sample
        of many.
    HELM
        The model comes from ``run_spec.json``. A filter is a split with any perturbation, as in `test+typos`.
    promptfoo
        A model is a provider with a prompt, and a test is known by its variables and assertions. The score is
        `success` by default, or `score`, `cost`, `latencyMs` or a named metric, with its assertions' weights.
    trec_eval
        A run is named by its `runid`, or by its file if those are alike. A query with no results counts as 0
        under ``-c``, and otherwise has no score.
    SWE-bench
        The score is `resolved` by default. A submission needs `total`, unless ``resolved_by_repo.json`` lies
        beside it.
    A table for each model
        It may be CSV, JSON, JSON Lines, Parquet or Excel, and is named by its file or else its folder. The
        default score is a column named like one, or the only one of numbers. Columns such as `seed` and `topic`
        count as in one long table. Only here can repeats be training runs.

    Tasks are comparable if their scores run one way, and are all between 0 and 1 or all one metric. Inspect's
    and promptfoo's other metadata is checked for clustering, if it repeats and every run agrees on it. A
    setting that could be private is numbered in a model's name, as in `system_message=#2`.

    JSON is read one record at a time, so memory follows the scores and not the transcripts. One record may have
    268 million characters. A model's CSV, Parquet or Excel file is read whole, one file at a time.

    The codes of the notes, by what they tell you:

    What was read, and what was passed over
        `runs`, `other_tasks`, `other_models`, `other_files`
    Which runs count, which are ranked apart for their settings, and which did not finish
        `reruns`, `joined_runs`, `rerun_settings`, `failed_runs`
    What errored or had no score, and what became of it
        `errored_samples`, `unscored_samples`, `unscored_items`, `counted_unresolved`, `shared_items`
    The models ran a task in different versions, or with different prompts, sampling or limits
        `task_settings`
    A log reports another score than its samples give
        `reported_mean`

    Examples
    --------
    >>> from pathlib import Path
    >>> import rademacher as rd
    >>> _ = Path("old.csv").write_text("id,correct\nq1,1\nq2,0\n")
    >>> _ = Path("new.csv").write_text("id,correct\nq2,1\nq1,1\n")
    >>> rd.read_runs(["old.csv", "new.csv"]).mean().to_dict()
    {'new': 1.0, 'old': 0.5}
    """
    from rademacher._tables.runs.board import read_board
    from rademacher._tables.runs.run import Wanted

    paths: list[Any] = (
        list(path) if isinstance(path, Iterable) and not isinstance(path, str | bytes) else [path]
    )
    for one in paths or [paths]:
        require_path("path", one)
    key = None if index is None else str(index)
    reading = Reading(exclude=each(exclude), index=key, not_na=each(not_na), max_cells=max_cells)
    keys = {
        name: str(typed) for name, typed in {"groups": groups, "weights": weights}.items() if typed is not None
    }
    total = None if total is None else whole_number("total", total, 1)
    wanted = Wanted(
        tasks=each(task), scores=each(score), filters=each(filter), keys=keys, total=total, reading=reading
    )
    return _announced(read_board([os.fspath(one) for one in paths], wanted, for_call=False), reading)


def _announced(found: Table, reading: Reading) -> "pd.DataFrame":
    from rademacher._tables.record import with_record

    logger = logging.getLogger("rademacher")
    logger.info("Read %s", found.summary)
    for note in found.notes:
        logger.warning("%s", note.message)
    return with_record(found, reading)
