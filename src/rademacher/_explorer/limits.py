"""How large a file and a job may be. The command line has no such limits."""

MOST_FILE_BYTES = 50_000_000
MOST_UNPACKED_BYTES = 200_000_000
MOST_CELLS = 5_000_000
MOST_DRAWS = 20_000
LARGEST_COUNT = 10**9
LARGEST_SEED = 2**32 - 1
MOST_SECONDS = 600
MOST_QUESTION_BYTES = 8_000

FILE_TOO_LARGE = f"The explorer takes files of up to {MOST_FILE_BYTES // 10**6} MB. Use the command line."
