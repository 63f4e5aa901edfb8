"""Tells a plain yes from any other reply. Asked to confirm, the model hears one in "hmm" and in "yes, but later"."""

import re

from appliance.language.hedges import is_hedged
from appliance.language.text import blanked, fold, split_words, without_emoji

_AGREEING = re.compile(
    r"(?<![a-z'])(?:y+e+(?:s+|a+h*|h|p+)|y|ya[hs]?|yu[ph]|aye|uh[ -]?huh|m+-?hm+|o?k+(?:ay|ey|ie)?(?:[ -]dok\w+)?"
    r"|sure(?: thing)?|all? ?right\w*|right(?: away)?|fine|good|great|perfect|cool|correct|true|exactly|precisely"
    r"|indeed|absolutely|definitely|certain(?:ly)?|totally|positive|affirmative|of course|ofc|by all means|spot on"
    r"|confirm(?:ed)?|approved?|agreed?|proceed|continue|go(?: ahead| on| for it)?|carry on|make it so|i do"
    r"|(?:let's )?do (?:it|that|so)|you (?:may|can|bet|got it)|why not\b\??|no (?:problem|worries)|please(?: do)?"
    r"|that(?:'s| is) (?:it|the one|what i (?:meant|said|want))|that (?:one|works|will do))(?![a-z])"
    r"|没错|没问题|就这样|就这么办|可以|[确確][定认認]|同意|执行|继续|当然|必须|要得|对头|(?<![你您])好|对(?!了)"
    r"|[是對行嗯恩要成中]|(?<=[^\W了])吧|[👍👌✅]"
)
# They may go with a yes, but are none by themselves. "I'm good" is a no, so "I'm" counts only in "I'm sure".
_COURTESY = re.compile(
    r"\b(?:thank(?:s| you)(?: a lot| very much| so much)?|thx|ta|cheers|pls|plz|sir|mate|oh|ah|well|and|then|now|just"
    r"|(?:that|it)(?:'s| is|'d be| would be| sounds)?|sounds|looks|the|quite|very|really|(?:by|with|to|for) me|ready"
    r"|all clear|let (?:him|her|them|me|us) in|i said|i(?:'m| am)(?= (?:\w+ )?(?:sure|certain|positive)|\W*$))(?!\w)"
    r"|[多谢]谢你?|麻烦你?|现在|马上|快点|赶紧|帮我|[这那]个(?:意思)?|[的啊呀吧啦嘞哒滴哦噢呗了请我就那它把去做来]"
)
_OPENING = re.compile(r"(?:yes|yeah|yep|yup|sure|correct|confirm)\b|是的|没错|确[定认]|(?:是|对的?|可以了?|行)[, ]")


def is_yes(reply: str, proposed: str = "") -> bool:
    """Whether the reply agrees, and says nothing more. It may repeat the words of what was `proposed`."""
    text = fold(reply).text
    spans = [match.span() for words in (_AGREEING, _COURTESY) for match in words.finditer(text)]
    rest = blanked(text, spans)
    known = {word.stem for word in split_words(fold(proposed).text)}
    is_plain = all(word.stem in known for word in split_words(without_emoji(rest))) and "?" not in rest
    return bool(_AGREEING.search(text)) and is_plain and not is_hedged(text)


def opens_with_yes(reply: str) -> bool:
    """With a word that begins an answer and no request, as "ok" and "please" do."""
    return bool(_OPENING.match(fold(reply).text))
