"""rademacher market"""

from dataclasses import replace

from rademacher import InputError, MarketTest, market_test
from rademacher._cli import models, output
from rademacher._options import Given
from rademacher._questions.file import File
from rademacher._questions.market_test.question import QUESTION


def run(file: File, given: Given) -> MarketTest:
    from rademacher._cli.external import Research

    if ("research" in given) == ("command" in given):
        raise InputError("Give exactly one of --research and --command.", code="conflicting_options")
    table = QUESTION.read(file, given)
    if "research" in given:
        research = models.from_file(given["research"], "--research")
    else:
        research = Research(given["command"], given.get("timeout"))
    result = market_test(research, table.frame, **QUESTION.options.keywords(given))
    result = replace(result, notes=(*table.notes, *result.notes))
    output.show(result)
    return result
