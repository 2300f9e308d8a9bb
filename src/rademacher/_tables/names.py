"""The names that say what a column holds. No other file knows a name, apart from each export's own keys."""

import re
from functools import partial

_names = partial(re.compile, flags=re.IGNORECASE)
UNNAMED = _names(r"|unnamed: \d+|__index_level_\d+__")
DATE_NAME = _names(r"(.*[ _])?(dates?|datetime|timestamp)( ?\(.*\))?|<date>|datum|fecha|caldt|yyyymm(dd)?")
# These may as well name a feature or a candidate, so the cells have to agree.
PERIOD_NAME = _names(r"time|day|week|month|quarter|year|period|t|dt|ds|ts|step|#|n|nr|no\.?|obs|index")
ID_NAME = _names(r"id|idx|uid|uuid|row|row[ _]?(no|num|number|names?)|item|task|question|problem|example")
SOME_ID_NAME = re.compile(r".*[ _.-](?i:id|idx|uid)|.*[a-z](Id|ID)")
FOLD_NAME = _names(r"(cv|k|outer)?[ _-]?(fold|split)[ _]?(id|idx|index|no|num|number)?|resample")
_FOLD_WORDS = r"(rep|repeat|run|seed|cv|outer|test|score|[0-9 _#.,/-])*"
FOLD_LABEL = _names(rf"{_FOLD_WORDS}(k?fold|split|resample)[ _#-]?[0-9]{_FOLD_WORDS}")
REPEAT_NAME = _names(
    r"(rep|repeat|repetition|replicate|seed|sample|attempt|rollout|epoch|trial|run|iter|iteration)"
    r"[ _]?(id|idx|index|no|num)?"
)
CANDIDATE_NAME = _names(
    r"(candidate|model|strategy|signal|system|agent|method|checkpoint|run|variable|series|rule|portfolio"
    r"|fund|factor|asset|ticker|symbol)[ _]?(name|id)?|name"
)
MODEL_NAME = _names(r"(candidate|model|strategy|agent)[ _]?(name|id)?")  # these never name items
VALUE_NAME = _names(r"values?|scores?|ret|returns?|pnl|correct|is_correct|passed|resolved|loss|acc|accuracy")

_ROWS_NAME = _names("|".join(kind.pattern for kind in (UNNAMED, DATE_NAME, PERIOD_NAME)))


def is_id_name(name: str) -> bool:
    return bool(ID_NAME.fullmatch(name) or SOME_ID_NAME.fullmatch(name))


def may_hold_ids(name: str) -> bool:
    """An index may as well be a market's, so the cells have to agree."""
    return bool(is_id_name(name) or UNNAMED.fullmatch(name) or re.fullmatch("(?i)(.*[ _.-])?index", name))


def names_rows(name: str) -> bool:
    """Whether a column of this name may hold the rows' dates or labels."""
    return bool(_ROWS_NAME.fullmatch(name) or is_id_name(name))
