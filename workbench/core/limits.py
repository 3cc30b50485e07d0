"""The sizes that the workbench is made for. Beyond them, input is refused."""

MAX_TOKENS = 1_000_000
MAX_HOURS = 4  # of a file or a token
MAX_RATE = 768_000
