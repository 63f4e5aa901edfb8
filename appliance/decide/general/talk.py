"""Tells talk about an action from a request for it. The model hears "feed" and "cat" in both, and makes the call."""

import re

from appliance.decide.general.verbs import ACTING, RECORDING, past_forms
from appliance.language.text import is_chinese

_CLAUSE_END = re.compile(r"[,;:!?。]+ ?|\.(?: |$)| [-—] ")
_OPENING = r"(?:(?:hey|hi|ok|okay|oh|so|and|but|then|now|also|just|well|btw) )*"
_QUESTION = re.compile(
    rf"{_OPENING}(?:(?:is|are|was|were|did|has|does)\b"
    r"(?! (?:it (?:possible|ok)|there (?:a|any) (?:way|chance)|you (?:able|free)))"
    r"|should (?:i|we)\b|(?:who|why(?! not| don't (?:you|we))|how(?! about)|what (?:if|(?:will |would )?happen\w*))\b"
    r"|(?:when|where|what time) (?:is|are|was|were|did|do|does|has|have|will|should)\b)"
    r"|(?!.*(?:[能请帮]|可以|麻烦)).*(?:[了着过](?:吗|没有?)$|怎么(?!样)|如何|为什么(?!不)|为啥|谁|什么时候|多久)"
)
_REPORT = re.compile(r"\balready\b|(?:已经|刚|昨[天晚]).*[了过]|过了$")
_OWN_PLAN = r"\b(?:i|we)(?:'ll| will|(?:'m|'re| am| are) (?:going to|gonna))"
_COMMAND = re.compile(rf"(?:^{_OPENING}|\b(?:so|then|now) )(?:{ACTING}|{RECORDING}|give|do|get|put|use|try|go|take)\b")
_WISH = re.compile(
    r"\b(?:please|pls|plz|(?:can|could|would|will) (?:you|u|we)|wants?|needs?|(?:'d|would) like|let's|should be|must"
    r"|ha(?:ve|s) to)\b|^(?:can|could) i\b|[请帮再吧]|麻烦|给我|一下|重新"
)
_ASIDE = re.compile("[哦嗯啊好]的?|对了|谢谢了?|[不没].{1,3}")


def is_only_talk(text: str, verb: str) -> bool:
    """Whether a sentence asks about what a tool's verb does, or reports it, and nowhere asks for it."""
    clauses = [clause for clause in _CLAUSE_END.split(text) if clause]
    if _WISH.search(text) or any(_COMMAND.search(clause) for clause in clauses):
        return False
    talk = [bool(_QUESTION.match(clause)) or _is_report(clause, verb) for clause in clauses]
    # Nothing need mark a Chinese command, so any other clause may be one.
    others = (clause for clause, is_talk in zip(clauses, talk, strict=True) if not is_talk)
    return any(talk) and not any(is_chinese(clause) and not _ASIDE.fullmatch(clause) for clause in others)


def _is_report(clause: str, verb: str) -> bool:
    """That it was done, or that the speaker will do it. A tool that keeps records is there for just that."""
    if re.fullmatch(RECORDING, verb):
        return False
    past = past_forms(verb)
    done = rf"\b(?:i|we|he|she|they)(?:'ve| have| has| just)* {verb}\b" if past == verb else rf"\b(?:{past})\b"
    undone = re.search(r"\b(?:not|never)\b|n't\b|没", clause)  # "the cat hasn't been fed" is a hint
    return not undone and bool(_REPORT.search(clause) or re.search(rf"{done}|{_OWN_PLAN} {verb}\b|我自己", clause))
