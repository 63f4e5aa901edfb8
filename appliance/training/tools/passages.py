"""A lesson as tokens, in the prompt that the product would write."""

from typing import NamedTuple

import numpy as np

from appliance.decide.general.notes import with_notes
from appliance.decide.general.prompt import earlier_turn
from appliance.decide.general.said import Said
from appliance.decide.general.template import TunedTemplate, call_text
from appliance.model.tokenizer import Tokenizer
from appliance.tools import Call
from appliance.training.forest import Forest, plant
from appliance.training.tools.lessons import Lesson
from appliance.training.tools.toolsets import Request


class Passage(NamedTuple):
    forest: Forest
    nodes: np.ndarray  # where a token of an answer is chosen, request by request
    wanted: np.ndarray  # the right token at each


def encode(tokenizer: Tokenizer, lesson: Lesson) -> Passage:
    template = TunedTemplate(tokenizer)
    system = template.system(map(template.definition, lesson.tools))
    sequences, answers = [], []
    for request in lesson.requests:
        earlier = [token for turn in request.history for token in earlier_turn(template, turn)]
        asked = template.ask(with_notes(Said(request.text, request.today, request.history), lesson.tools))
        answers.append(_answer(tokenizer, template, lesson, request))
        sequences.append(system + earlier + asked + answers[-1][:-1])  # nothing is chosen after the last
    forest, paths = plant(sequences)
    nodes = [node for path, answer in zip(paths, answers, strict=True) for node in path[-len(answer) :]]
    return Passage(forest, np.array(nodes), np.concatenate(answers))


def _answer(tokenizer: Tokenizer, template: TunedTemplate, lesson: Lesson, request: Request) -> list[int]:
    """A call has its arguments in the order in which the tool is shown."""
    if not (call := request.call):
        return [template.refusal]
    tool = next(tool for tool in lesson.tools if tool.name == call.name)
    arguments = {p.name: call.arguments[p.name] for p in tool.parameters if p.name in call.arguments}
    return template.call_opening + tokenizer.encode(call_text(Call(call.name, arguments)) + "\n")
