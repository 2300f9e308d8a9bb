"""The names that say what a column holds. Each export has its own keys besides."""

import re
from functools import partial

# These two also run on whole columns, as the labels of rows.
TOTAL = r"(?i:(?:grand |sub[- ]?)?totals?(?:[ :(].*)?|gesamt|summe|totaal|totale)"
SUMMARY = (
    rf"(?:{TOTAL}|(?i:(?:sum|mean|average|avg|median|overall|all|count|min|max|minimum|maximum|std|sd|stdev"
    r"|std\.? ?dev|standard deviation|variance|volatility|sharpe|sharpe ratio|cagr|ytd|accuracy|pass rate"
    r"|mittelwert|moyenne)(?: returns?| score| \(.*\))?[.:]?))"
)


_names = partial(re.compile, flags=re.IGNORECASE)
UNNAMED = _names(r"|unnamed: \d+|__index_level_\d+__|\(index( \d+)?\)")
DATE_NAME = _names(r"(.*[ _])?(dates?|datetime|timestamp)( ?\(.*\))?|<date>|datum|fecha|caldt|yyyymm(dd)?")
# These may as well name a feature or a candidate, so the cells have to agree.
PERIOD_NAME = _names(r"time|day|week|month|quarter|year|period|t|dt|ds|ts|step|#|n|nr|no\.?|obs|index")
ID_NAME = _names(r"id|idx|uid|qid|uuid|row|row[ _]?(no|num|number|names?)|item|task|question|problem|example")
SOME_ID_NAME = re.compile(r".*[ _.-](?i:id|idx|uid)|.*[a-z](Id|ID)")
FOLD_NAME = _names(r"(cv|k|outer)?[ _-]?(fold|split)[ _]?(id|idx|index|no|num|number)?|resample")
_FOLD_WORDS = r"(rep|repeat|run|seed|cv|outer|test|score|[0-9 _#.,/-])*"
FOLD_LABEL = _names(rf"{_FOLD_WORDS}(k?fold|split|resample)[ _#-]?[0-9]{_FOLD_WORDS}")
SEED_NAME = _names(r"(random[ _])?seed[ _]?(id|idx|index|no|num|number)?|random[ _]state")
RUN_NAME = _names(
    rf"(run|rep|repeat|repetition|replicate)[ _]?(id|idx|index|no|num|number)?|{SEED_NAME.pattern}"
)
COUNTER_NAME = _names(
    r"(random[ _])?(sample|attempt|rollout|epoch|trial|iter|iteration)[ _]?(id|idx|index|no|num|number)?"
    rf"|(completion|generation|response)[ _]?(id|idx|index)|{RUN_NAME.pattern}"
)
ITEM_NAME = _names(
    r"(item|question|problem|example)([ _.-]?(id|idx|uid))?"
    r"|(task|prompt|query|q|doc|instance)[ _.-]?(id|idx|uid)"
)
GROUP_NAME = _names(
    r"(group|cluster|topic|subject|category|domain|site|store|shop|region|repo|user|patient|speaker)"
    r"([ _.-]?id)?|unique_id"
)
WEIGHT_NAME = _names(r"((sample|item)[ _])?weights?|((n|num|ref|reference)[ _])?(words|chars)|word[ _]count")
COUNT_NAME = _names(r"(.*[ _])?(count|len|length)|support|(n|num)[ _][a-z_ ]+")
# These may be candidates, or else the groups of a panel.
SERIES_NAME = _names(r"(series|fund|asset|ticker|symbol)[ _]?(name|id)?|name")
CANDIDATE_NAME = _names(
    r"(candidate|model|strategy|signal|system|agent|method|algorithm|framework|checkpoint|run|variable|rule"
    rf"|portfolio|factor)[ _]?(name|id)?|{SERIES_NAME.pattern}"
)
MODEL_NAME = _names(r"(candidate|model|strategy|agent)[ _]?(name|id)?")  # these never name items
VALUE_NAME = _names(r"values?|scores?|ret|returns?|pnl|correct|is_correct|passed|resolved|loss|acc|accuracy")
DATE_HINT = _names(r"time|day|week|month|year|period|dt|ts")  # numbers under these may be dates
TIME_NAME = _names(rf"<time>|time ?\(.*\)|time[ _]of[ _]day|hour|(uhr)?zeit|heure|hora|{PERIOD_NAME.pattern}")
CALENDAR_NAME = _names(r"year|quarter|month|week|day|weekday|hour")
SETTING_NAME = _names(
    r"(metric|measure|scorer|filter|split|benchmark|task|dataset|subset|suite)[ _]?(name|id)?"
)
SUMMARY_NAME = re.compile(rf"{TOTAL}|(?i:sum|mean|average|avg|overall)")
# The rest are found within a name.
ABOUT_A_MODEL = re.compile(
    rf"^(?:{SUMMARY_NAME.pattern}|(?i:rank|size|#? ?param(eter)?s|std|stderr|cost|latency))(?![a-zA-Z])"
)
NOT_OF_THE_ROW = _names(r"birth|(^|[ _])(dob|born)($|[ _])|[ _]to[ _]date$")  # dates of a row's subject

_ROWS_NAME = _names("|".join(kind.pattern for kind in (UNNAMED, DATE_NAME, PERIOD_NAME, ID_NAME)))


def is_id_name(name: str) -> bool:
    return bool(ID_NAME.fullmatch(name) or SOME_ID_NAME.fullmatch(name))


def names_groups(name: str) -> bool:
    """If its labels repeat."""
    return bool(GROUP_NAME.fullmatch(name) or is_id_name(name))


def counts_repeats(name: str) -> bool:
    return bool(COUNTER_NAME.fullmatch(name))


def names_training_runs(name: str) -> bool:
    """Of repeats. Samples, attempts and epochs come from one fixed model."""
    return bool(re.search(r"(?i)seed|random[ _]state|run|trial|rep|fold", name))


def says_fold(name: object) -> bool:
    """A `split` may as well be train or test."""
    return isinstance(name, str) and "fold" in name.casefold() and bool(FOLD_NAME.fullmatch(name))


def may_hold_ids(name: str) -> bool:
    """An index may as well be a market's, so the cells have to agree."""
    return bool(is_id_name(name) or UNNAMED.fullmatch(name) or re.fullmatch("(?i)(.*[ _.-])?index", name))


def names_dates(name: str) -> bool:
    """Whether words under this name may be dates that were not understood."""
    return any(kind.fullmatch(name) for kind in (DATE_NAME, DATE_HINT, UNNAMED))


def names_rows(name: str) -> bool:
    """Whether a column of this name may hold the rows' dates or labels."""
    return bool(_ROWS_NAME.fullmatch(name) or SOME_ID_NAME.fullmatch(name))
