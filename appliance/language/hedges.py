"""Words that put a thing off, doubt it or take it back. The models read past them, and keep the value beside them."""

import re

from appliance.language.text import fold

LATER = re.compile(
    r"\b(?:(?:in|after) (?:[\w.-]+ ){1,4}?(?:sec|second|min|minute|hour|day|week)s?|tomorrow|tonight|later|every \w+"
    r"|next time|at \d+(?::\d\d| ?[ap]m| o'clock)|at (?:noon|midnight))\b"
    r"|(?:秒|分钟|小时|天)[之以]?后|明天|明早|今晚|每天|下[次回]|[待等过]一?会|点(?:钟|半|的时候)|等[^,。]{1,12}再"
)
CONDITION = re.compile(
    r"\b(?:if|unless|whenever|when|as soon as)\b(?! (?:you|possible))|(?:如果|要是|假如|除非|一旦)(?!你|可以|方便)"
)
NEGATION = re.compile(
    r"\b(?:don'?t|do not|never|no need to)\b(?! forget)|不要|不用|(?<![特分识区级类性告])别(?![忘人的墅])"
)
_QUESTION = re.compile(
    r"(?:^|[,.!] )(?:(?:is|are|was|were|does|did|should|which|who|why(?! not)|where)\b|(?:what|how)\b(?! about)"
    r"|(?:do|can|shall) i\b|(?:will|would) (?:it|that)\b)|[吗么]\W*$|什么|多少|哪|谁|(\w)[不没]\1"
)
_RESERVATION = re.compile(
    r"\b(?:(?<!why )not|or(?! so)|than|except|forget it|wait|h(?:old|ang) on|yesterday|(?:was|is|'s) too)\b|n't\b"
    r"|\bno sorry\b|\w,? (?:sorry|i mean)\b"
    r"|\b(?:it's|it is) [^,]{0,12}\d[^,]{0,12} (?:now|already|at the moment)\b"
    r"|不是|不对|或|还是(?!.*吧)|算了|等等|太.+了|昨|以[上下]"
)
_MOMENT = r"(?:an?|one|1|two|\d+) (?:sec|second|mo|moment|min|minute|tick|bit)s?"
_STALL = re.compile(
    r"(?:(?:oh|ok|okay|well|so|sorry|hm++|u[hm]++|erm?|[嗯呃额哦啊])\W*+)*"
    rf"(?:(?:hm+|u[hm]+|erm?|[呃额]+|wait|h(?:old|ang) on)(?: {_MOMENT})?|(?:give me|gimme|just(?= a )) {_MOMENT}"
    r"|one (?:sec|second|mo|moment)|(?:let me|lemme|i need to|i'll) (?:think|see|check|look)(?: \w+){0,2}"
    r"|i forg[eo]t|maybe|perhaps|good question|what|huh|pardon|sorry|help|what do you mean|come again"
    r"|(?:say|repeat) that(?: again)?|him|her|them|(?:any|some)(?:one|body|thing)|whatever|the usual"
    r"|you (?:decide|choose)|[请先]?稍?等(?:等|一?下|一会儿?)?|让?我[先再]?[想看]一?[想看下]|我?忘了|什么(?:意思)?"
    r"|再说一[遍次]|随便|老样子)"
    r"(?:,? please)?\W*"
)
_RULED_OUT = re.compile(r"(?:no,? )?(?:not |(?:all|any\w*) (?:but|except) |不[是要](?![了啦])|除了)[^,]+")


def is_hedged(reply: str) -> bool:
    """Whether a reply has a "later", an "if", a "not", an "or" or a question of its own."""
    text = fold(reply).text
    return any(sign.search(text) for sign in (LATER, CONDITION, NEGATION, _QUESTION, _RESERVATION))


def is_stall(reply: str) -> bool:
    """Whether a reply only plays for time ("just a second"), or hands the choice back ("anyone")."""
    return bool(_STALL.fullmatch(fold(reply).text.strip()))


def only_rules_out(reply: str) -> bool:
    """As "not 20" does, but not "not 20, 25"."""
    return bool(_RULED_OUT.fullmatch(fold(reply).text.strip()))
