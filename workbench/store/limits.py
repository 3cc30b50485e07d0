"""Refusing a token that is beyond what a project is made for."""

from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_HOURS, MAX_RATE, MAX_TOKENS


def check_token(*, rate: int, length: int, tokens_before: int) -> None:
    if not 0 < rate <= MAX_RATE:
        raise WorkbenchError(f"A sample rate must be between 1 and {MAX_RATE:,} Hz, not {rate:,} Hz.")
    if length > MAX_HOURS * 3600 * rate:
        raise WorkbenchError(f"A token may last {MAX_HOURS} hours at most. Cut the recording into parts.")
    if tokens_before >= MAX_TOKENS:
        raise WorkbenchError(f"A project holds {MAX_TOKENS:,} tokens at most. Divide the corpus between projects.")
