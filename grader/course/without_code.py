"""An author's prose, for a reader who has no notebook."""

import re
from typing import Any

from grader.course.data_text import called, capitalised
from grader.templating import as_text

_SPAN = re.compile(r"`[^`]*`")
_LIBRARY = re.compile(r"\b(?:Python|pandas|NumPy|SciPy|statsmodels|linearmodels)\b")
_CALL = re.compile(r"\b(?:np|pd|sm|smf|scipy|stats|plt)\.\w|\w=|\((?:\.\.\.)?\)|\bq\d+_\w+[.\[]")
_SENTENCE = re.compile(r"(?:`[^`]*`|[^.?!\n]|[.?!](?!\s)|\n(?![\n|-]))+[.?!]?[ ]*")
_LISTING = re.compile(r"^```py.*?^```", re.MULTILINE | re.DOTALL)


def without_variables(text: str, prefix: str, givens: dict[str, Any]) -> str:
    """With words for each span of code that is just a variable."""

    def words(found: re.Match[str]) -> str:
        noun, name = found["noun"], found["name"]
        if name not in givens:
            return f"{noun or ''}*{as_text(name.replace('_', ' '))}*"
        opens_sentence = noun[0] == "T" if noun else re.search(r"(\A|[.?!]\**\s|\n\n)\s*\Z", text[: found.start()])
        return capitalised(called(name, givens[name])) if opens_sentence else called(name, givens[name])

    noun = r"\b[Tt]he\s(?:table|DataFrame|data\sframe|array|list|variable)\s"
    return re.sub(rf"(?P<noun>{noun})?`{re.escape(prefix)}(?P<name>\w+)`", words, text)


def without_advice_on_code(text: str) -> str:
    """Without the sentences that are about code. One that also has a number may be working, so it stays."""

    def kept(sentence: re.Match[str]) -> str:
        words = _SPAN.sub("", sentence[0])
        is_about_code = _LIBRARY.search(words) or any(map(_CALL.search, _SPAN.findall(sentence[0])))
        return "" if is_about_code and not re.search(r"\d", words) else sentence[0]

    return _SENTENCE.sub(kept, _LISTING.sub("", text)).strip()
