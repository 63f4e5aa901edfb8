"""What counts as a yes, and what holds a reply back."""

import pytest

from appliance.language.consent import is_yes, opens_with_yes
from appliance.language.hedges import is_hedged, is_stall, only_rules_out

PROPOSED = "unlock Front Door"


@pytest.mark.parametrize(
    "reply",
    [
        *[
            "yes",
            "YESSS!",
            "Yeah, go on",
            "ok, thanks a lot",
            "sure, why not?",
            "that's what I meant",
            "👍",
            "I'm sure",
        ],
        *["do it now", "alright then", "yes, the front door", "sounds good to me", "please go ahead and unlock it"],
        *["好的", "嗯嗯，麻烦你了", "对，就是这个意思", "没问题，谢谢", "确定！"],
    ],
)
def test_a_plain_yes(reply):
    assert is_yes(reply, PROPOSED)


@pytest.mark.parametrize(
    "reply",
    [
        *["", "hmm", "hello", "maybe", "thanks", "the front door", "yes?", "is that right", "are you sure", "I'm good"],
        *[
            "ok hold on",
            "yes, the back door",
            "yes but later",
            "sure, if it's the post",
            "yes, in ten minutes",
            "go away",
        ],
        *["of course not", "yeah no", "ok, be right with you", "yes, 40", "good morning"],
        *["你好", "对了", "是吗", "可以吗？", "先等等", "嗯，再说吧", "对，后门", "好贵", "行不行", "好的，明天"],
    ],
)
def test_anything_more_or_less_is_no_yes(reply):
    assert not is_yes(reply, PROPOSED)


def test_a_chinese_yes_may_be_the_proposals_verb():
    assert [is_yes(reply, "给水池放水") for reply in ("放吧", "关吧", "算了吧", "别放吧")] == [
        True,
        False,
        False,
        False,
    ]


def test_a_proposals_own_words_cannot_hide_a_hedge():
    assert not is_yes("ok wait", "send text: wait for me")


def test_opening_with_yes():
    assert [opens_with_yes(reply) for reply in ("yes, 50", "对，100克", "ok, 50", "对着门吹")] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "reply",
    ["20 tomorrow", "is 20 ok", "20 or 30", "more than 20", "20, never mind", "it's 18 now", "200够吗", "22度太热了"],
)
def test_hedged(reply):
    assert is_hedged(reply)


@pytest.mark.parametrize("reply", ["20", "how about 20?", "20 or so", "20 if you can", "还是两百吧", "别墅的那个"])
def test_not_hedged(reply):
    assert not is_hedged(reply)


def test_stalls():
    stalls = ["Just a second.", "hmm", "ok, hold on", "give me a minute", "what do you mean?", "稍等一下", "让我想想"]
    answers = ["just 5 minutes", "a minute", "the second", "hold on to the rope", "help wanted", "等待室"]
    assert [reply for reply in stalls + answers if is_stall(reply)] == stalls


def test_ruling_out():
    ruling_out = ["not 20", "no, not the first one", "anything but wool", "不是第一个", "不要200"]
    others = ["not 20, 25", "nothing", "notes", "不要了", "不是200，是300"]
    assert [reply for reply in ruling_out + others if only_rules_out(reply)] == ruling_out
