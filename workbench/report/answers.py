"""An identification in words, and as a table."""

from workbench.report.tables import Table
from workbench.study.identify import Answer, Identifier


def _percent(share: float) -> str:
    """Never "100%": no calibration can vouch for that."""
    return "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"


def verdict(answer: Answer, identifier: Identifier) -> str:
    if answer.refused:
        return f"Refused: {answer.refused}."
    first, word = answer.ranking[0], f" Scored as the word “{answer.word}”." if answer.word else ""
    if answer.speaker is not None:
        return f"{answer.speaker}, with a confidence of {_percent(first.confidence)}.{word}"
    return (
        f"Nobody enrolled. The closest is {first.speaker} at {_percent(first.confidence)};"
        f" a name takes {_percent(identifier.calibration.threshold)}.{word}"
    )


def ranking_table(answer: Answer) -> Table:
    hints = {
        "confidence %": "The probability of this speaker, if a stranger was as likely as somebody enrolled.",
        "score": "The natural logarithm of the likelihood ratio: over 0 speaks for this speaker, under 0 against.",
    }
    rows = [(rank, each.speaker, 100 * each.confidence, each.score) for rank, each in enumerate(answer.ranking, 1)]
    return Table("ranking", "Ranking", ("rank", "speaker", *hints), rows, decimals={"confidence %": 1}, hints=hints)
