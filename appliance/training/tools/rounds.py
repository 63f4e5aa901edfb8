"""Which lessons each round of training teaches."""

from random import Random

from appliance.training.tools.lessons import Lesson, plan_lessons
from appliance.training.tools.toolsets import read_families

RECALLED = 80  # broad lessons in the second round
THIRD, FOURTH = 1120, 1200  # lessons, or under two hours each on two cores
EACH_GROUP = 880  # lessons that the fourth round draws from, so that the smaller group has half of it
RECALLED_LAST = 360  # lessons from the other sets in the fifth round, so that their skills stay


def plan_rounds(seed: int) -> list[list[Lesson]]:
    broad, hard, plain, varied, household = map(read_families, ("broad", "hard", "plain", "varied", "household"))
    others = broad + hard + plain + varied
    first = plan_lessons(broad, seed) + plan_lessons(broad, seed + 1)
    second = plan_lessons(hard, seed) + plan_lessons(hard, seed + 1) + plan_lessons(broad, seed + 2)[:RECALLED]
    Random(seed).shuffle(second)
    third = plan_lessons(others, seed + 3)[:THIRD]
    fourth = plan_lessons(varied, seed + 4)[:EACH_GROUP] + plan_lessons(plain, seed + 4)[:EACH_GROUP]
    Random(seed + 4).shuffle(fourth)
    fifth = plan_lessons(household, seed + 5) + plan_lessons(others, seed + 5)[:RECALLED_LAST]
    Random(seed + 5).shuffle(fifth)
    return [first, second, third, fourth[:FOURTH], fifth]
