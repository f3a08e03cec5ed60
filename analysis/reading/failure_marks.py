"""The ways in which people mark a row of measurements as failed."""

import re

from pqpico.csv_reading import Row

_FAILURE = re.compile(
    r"(?i)(?<![a-z])(?:fail(?:s|ed|ures?)?|err(?:ors?|ored)?|(?:hard.?)?fault(?:ed)?|time[d]?.?out|crash(?:ed)?|abort(?:ed)?"
    r"|panic(?:ked)?|invalid|mis.?match(?:ed)?|wrong|incorrect|overflow(?:ed)?|corrupt(?:ed)?|hung|bad|nok|^ko$|dnf"
    r"|not.(?:ok|valid|passed)|unsuccessful|discard(?:ed)?|exclude[d]?|does.not.fit)(?![a-z])|[✗✘❌]"
)
_DENIED = re.compile(rf"(?i)\b(?:no|not|never|without|zero|0)[\s_-]+(?:{_FAILURE.pattern[4:]})|\w+\s*[=:]\s*0(?![\w.])")
_HARMLESS = re.compile(r"(?i)\b(?:fault|error|fail)[\s_-]?(?:free|toleran|safe|correct)|\btime.?out\s*=\s*\d")
"""Names and settings that have a word for failure in them."""
_MOST_WORDS_IN_A_MARK = 3

_GOOD = {"ok", "okay", "pass", "passed", "success", "successful", "succeeded", "good", "valid", "correct", "verified"}
_GOOD |= {"match", "matched", "done", "complete", "completed", "finished", "measured", "✓", "✔", "✅"}
_YES = {"1", "true", "t", "yes", "y"}
_NO = {"0", "false", "f", "no", "n"}
_NOTHING = {"", "-", "none", "null", "n/a", "na"}
_NOT_RUN = {"skip", "skipped", "rejected", "cancelled", "canceled", "killed", "ng"}

# A column is known by the last word of its name, as `verify_ok` and `Exit Code` are.
_SAYS_IT_PASSED = re.compile(
    r"(?:^|_)(?:ok|pass(?:ed)?|success(?:ful)?|succeeded|valid|correct|verified|match(?:es)?)$"
)
_SAYS_IT_FAILED = re.compile(
    r"(?:^|_)(?:fail(?:s|ed|ures?)?|fault|timed_out|timeout|crashed|aborted|invalid|excluded?|discard(?:ed)?|mismatch)$"
    r"|^(?:is_|has_|last_)?(?:err|errors?|errno)(?:_(?:code|message|msg|count|flag))?$|^fail(?:ure)?_reason$"
)
_IS_A_STATUS = re.compile(
    r"(?:^|_)(?:status|rc|ret|retval|(?:status|return|exit|ret)_?(?:code|value))$|^(?:return|exit)$"
)
_MAY_BE_A_STATUS = re.compile(r"(?:^|_)(?:result|outcome|verdict|state|check|correctness|kat|pass_fail)$")


def mentions_failure(text: str) -> bool:
    """Whether the text speaks of a failure. "no errors" and "failures=0" do not count."""
    return bool(_FAILURE.search(_HARMLESS.sub("", _DENIED.sub("", text))))


def is_mark(text: str) -> bool:
    """`FAILED`, `verify failed` or `timeout after 5 s` is a mark. A sentence that has such a word in it may not be."""
    is_short = len(text.split()) <= _MOST_WORDS_IN_A_MARK
    return mentions_failure(text) and (is_short or bool(_FAILURE.match(text.lstrip("#*[(! "))))


def of_row(row: Row) -> str | None:
    """The cell that marks the row as failed, if any does. A verdict that could mean either is an error."""
    return next((f"{column} is {text!r}" for column, text in row.cells.items() if _marks(row, column, text)), None)


def _marks(row: Row, column: str, text: str) -> bool:
    word = text.lower().strip(" .!*[]()")
    if is_mark(text):
        return True
    if word in _NOTHING or word in _GOOD:
        return False
    is_code = bool(re.fullmatch(r"[-+]?\d+(?:[.,]0+)?|0x[0-9a-f]+", word))
    if is_code and not word.strip("+-.,0x"):
        word = "0"

    if _MAY_BE_A_STATUS.search(column):
        if word != "1":  # which is success as a truth value, and failure as a return code
            return word in (_NO - {"0"}) | _NOT_RUN or (is_code and word.startswith("-")) or mentions_failure(text)
    elif _IS_A_STATUS.search(column):
        if word in {"0", "true", "yes"}:
            return False
        if is_code or word in _NO | _NOT_RUN or mentions_failure(text):
            return True
    elif _SAYS_IT_PASSED.search(column):
        if word in _YES | _NO | _NOT_RUN:
            return word not in _YES
    elif _SAYS_IT_FAILED.search(column):
        # A `timeout` of 5000 is a setting, and an `error` of 0.5 is an uncertainty.
        is_quantity = bool(re.fullmatch(r"±?\s*\d+[.,]\d+%?|±.*", word)) or (
            column.endswith("timeout") and word[0].isdigit() and word != "1"
        )
        return not (word in _NO or is_quantity or _DENIED.fullmatch(word))
    else:
        return False
    raise row.error(f"{column} is {text!r}, which may mean that the call passed or that it failed. Write ok or failed")
