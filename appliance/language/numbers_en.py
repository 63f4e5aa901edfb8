"""English number words, and the words for units. Each reader looks at one position of lower-cased text."""

import re
from collections.abc import Iterable

Reading = tuple[float, int]  # a value, and where its words end

# \b will not do: a Chinese character counts as a letter, and mixed text has no spaces.
LETTER = "[a-zß-öø-ɏ]"
END = f"(?!{LETTER})"

_ONES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
CARDINALS = dict(zip(_ONES + _TEENS + _TENS, [*range(20), *range(20, 100, 10)], strict=True))
_IRREGULAR_ORDINALS = {1: "first", 2: "second", 3: "third", 5: "fifth", 8: "eighth", 9: "ninth", 12: "twelfth"}
ORDINALS = {
    _IRREGULAR_ORDINALS.get(value, re.sub("y$", "ie", word) + "th"): value for word, value in CARDINALS.items() if value
}
_VALUES = CARDINALS | ORDINALS | {"fourty": 40, "oh": 0}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}


def _any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


_DIGIT = _any_of(_ONES[1:])
_TEN = _any_of([*_TENS, "fourty"])
_TWO_DIGITS = f"(?:{_TEN}(?:[ -]?{_DIGIT})?|{_any_of(_TEENS)}){END}"
_WORD = re.compile(_any_of(_VALUES))
_SMALL = re.compile(f"{_TWO_DIGITS}|{_any_of(_ONES)}{END}")
_SCALE = re.compile(f"[ -]?({_any_of(_SCALES)}){END}")
_IMPLIED_ONE = re.compile(f"(?:a )?(?={_any_of(_SCALES)}{END})")
_HALF_A_SCALE = re.compile(f"(?:half a |(?:a )?half[ -])({_any_of(_SCALES)}){END}")
_AFTER_SCALE = re.compile("[ -](?:and )?")
_DECIMALS = re.compile(rf" ?point(?: (\d+)| ({_TWO_DIGITS})|((?: (?:oh|{_any_of(_ONES)}){END})+))")
_FRACTION = re.compile(
    rf"(?:a )?half[ -]?way{END}|(?:(a|{_DIGIT}|[2-9])[ -]|(?=half|quarter{END}))({_any_of(_DENOMINATORS)})s?{END}"
    rf"(?![ -]way(?<=half.way)| floor|(?<=half)[ -](?:a )?{_any_of(_SCALES)}{END})"
)
_ORDINAL = re.compile(
    rf"(?:{_TEN}[ -]?(?!second(?! of| floor| one)))?{_any_of(ORDINALS)}{END}|(\d{{1,9}})(?:st|nd|rd|th){END}"
)

SIGN = f"(?:minus|negative){END} ?"
BELOW_ZERO = f" below (?:zero|0){END}"
ORDINAL_PREFIX = r"number |no\. ?|# ?"
AND_A_PART = re.compile(
    f"[ -](?:and|&)[ -](?:(?:a[ -])?(half)|a[ -]quarter){END}(?![ -](?:way|life)| (?:of )?an? (?:hour|minute))"
)
ARTICLE = re.compile("(?:(?:a )?(couple)(?: of)?|an?|another)(?= )")  # counts only before a unit
OF_A = re.compile(f"(?: of)?(?:[ -]an?{END})?")  # between a fraction and its unit
BEFORE_UNIT = "(?: (?:more|extra))?[ -]?"

_DEGREES = f"(?:°|(?:degrees?|degress|degs?){END})"
UNITS = {
    "percent": rf"%|(?:percentage points?|per[ -]?cents?|precent|pct){END}",
    "celsius": rf"(?:{_DEGREES} ?(?:in )?)?(?:cel[sc]ius|centigrade|c(?!['’])){END}",
    "fahrenheit": rf"(?:{_DEGREES} ?(?:in )?)?(?:fah?renh(?:ei|ie)t|f){END}",
    "kelvin": rf"(?:{_DEGREES} ?)?(?:kelvins?|k(?!ω)){END}",
    "degrees": _DEGREES,
}
SECONDS = {
    # A lone letter must touch its digits, and 1980s is a decade.
    1: rf"(?:seconds|second(?! floor)|secs?|(?<=\d)(?<!\d{{3}}0)s){END}",
    60: f"(?:minutes?|mins?){END}",
    3600: rf"(?:hours?|hrs?|h){END}",
    86400: f"days?{END}",
    604800: f"weeks?{END}",
}
SHORT_MINUTES = rf"(?<=\d)m{END}"  # metres, unless the words around it say otherwise

_HOUR = rf"(?:(?:[01]?\d|2[0-4])(?!\d)|(?:{_DIGIT}|ten|eleven|twelve){END})"
_MINUTES = rf"(?:[:.][0-5]\d|[ -](?:[0-5]\d|{_TWO_DIGITS}|oh {_DIGIT}))"
_MERIDIEM = rf" ?(?:[ap]\.m\.?|[ap]m|o['’ ]?clock(?: [ap]m)?){END}"
_PART_OF_DAY = f" (?:in the (?:morning|afternoon|evening)|at night|tonight|tomorrow){END}"
CLOCK = (
    rf"{_HOUR}(?:{_MINUTES}?{_MERIDIEM}|(?::[0-5]\d){{1,2}}(?![\d%]))"
    rf"|(?:(?:half|(?:a )?quarter|five|ten|twenty(?:[ -]five)?) past|(?:a )?quarter to) {_HOUR}(?:{_MERIDIEM})?"
    rf"|(?:(?<=\bat )|(?<=\buntil )|(?<=\btill ))"
    rf"(?:(?:noon|midday|midnight){END}|{_HOUR}(?:{_MINUTES}?{_PART_OF_DAY}|[ -](?:fifteen|thirty|forty[ -]five){END}))"
    "(?![ -](?:min|sec|hour))"
)

_TIME_PREPOSITION = re.compile(r"\b(?:in|for|after|within|wait|by|add|me) (?:about |just |like )?$")
_DETERMINER = re.compile(
    r"\b(?:the|that|this|which|what|no|any|some|every|each|either|another|other|an?|my|your|our|next|last|previous)"
    r"(?:[ -](?!(?:to|at|by|than|above|below|over|under|is|and|up|down|level|speed|volume|zone|channel)\b)"
    r"[\w']+){0,4}[ -]$"
)
_PRONOUN_TAIL = re.compile(f"['’]s| (?:of|by one|more (?:time|thing)|moment){END}")


def _add_words(words: str) -> int:
    return sum(_VALUES[word] for word in _WORD.findall(words))


def read_number(text: str, start: int) -> Reading | None:
    if half := _HALF_A_SCALE.match(text, start):
        return _SCALES[half[1]] / 2, half.end()
    if small := _SMALL.match(text, start):
        return read_rest(text, _add_words(small[0]), small.end())
    if implied := _IMPLIED_ONE.match(text, start):
        return read_rest(text, 1, implied.end())
    return read_rest(text, 0, start) if _DECIMALS.match(text, start) else None


def read_rest(text: str, value: float, end: int) -> Reading:
    """Carries a number on through the words after its first: "2| thousand and five", "twenty| point five"."""
    value, end = _read_scales(text, value, end, below=10**12)
    if decimals := _DECIMALS.match(text, end):
        digits = decimals[1] or "".join(str(_add_words(word)) for word in (decimals[3] or "").split())
        fraction = float(f"0.{digits or _add_words(decimals[2])}")
        return _read_scales(text, value + fraction, decimals.end(), below=10**12)
    return value, end


def _read_scales(text: str, value: float, end: int, below: int) -> Reading:
    floor = 0
    while (word := _SCALE.match(text, end)) and floor < (scale := _SCALES[word[1]]) < below:
        value, end, floor = value * scale, word.end(), scale
        if (gap := _AFTER_SCALE.match(text, end)) and (small := _SMALL.match(text, gap.end())):
            rest, rest_end = _read_scales(text, _add_words(small[0]), small.end(), below=scale)
            following = _SCALE.match(text, rest_end)
            if not following or _SCALES[following[1]] > scale:  # "one hundred and two hundred" is two numbers
                value, end = value + rest, rest_end
    return value, end


def read_fraction(text: str, start: int) -> Reading | None:
    match = _FRACTION.match(text, start)
    if not match:
        return None
    if not match[2]:
        return 0.5, match.end()
    count = match[1] or "a"
    numerator = int(count) if count.isdigit() else CARDINALS.get(count, 1)
    denominator = _DENOMINATORS[match[2]]
    return (numerator / denominator, match.end()) if numerator < denominator else None


def read_ordinal(text: str, start: int) -> Reading | None:
    match = _ORDINAL.match(text, start)
    return (int(match[1] or _add_words(match[0])), match.end()) if match else None


def expects_duration(text: str, start: int) -> bool:
    """Whether the words before `start` lead to a length of time, as "in" and "for" do."""
    return bool(_TIME_PREPOSITION.search(text, max(0, start - 20), start))


def is_pronoun(text: str, start: int, end: int) -> bool:
    """Whether a number with no unit is the "one" of "that one" or "the left one"."""
    if text[start:end] != "one":
        return False
    return bool(_DETERMINER.search(text, max(0, start - 60), start) or _PRONOUN_TAIL.match(text, end))
