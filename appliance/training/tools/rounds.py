"""Which lessons each round of training teaches."""

from random import Random

from appliance.training.tools.lessons import Lesson, plan_lessons
from appliance.training.tools.toolsets import read_families

RECALLED = 80  # broad lessons in the second round
THIRD, FOURTH = 1120, 1200  # lessons, or under two hours each on two cores
EACH_GROUP = 880  # lessons that the fourth round draws from, so that the smaller group has half of it


def plan_rounds(seed: int) -> list[list[Lesson]]:
    broad, hard = read_families("broad"), read_families("hard")
    first = plan_lessons(broad, seed) + plan_lessons(broad, seed + 1)
    second = plan_lessons(hard, seed) + plan_lessons(hard, seed + 1) + plan_lessons(broad, seed + 2)[:RECALLED]
    Random(seed).shuffle(second)
    third = plan_lessons(read_families(), seed + 3)[:THIRD]
    varied, plain = (plan_lessons(read_families(group), seed + 4)[:EACH_GROUP] for group in ("varied", "plain"))
    fourth = varied + plain
    Random(seed + 4).shuffle(fourth)
    return [first, second, third, fourth[:FOURTH]]
