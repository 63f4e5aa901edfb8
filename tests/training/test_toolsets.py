"""The tools adapter's data."""

from datetime import date

from appliance.decide.general.spelling import all_optional
from appliance.decide.general.template import TunedTemplate
from appliance.model.tokenizer import Tokenizer
from appliance.tools import Call, Parameter, Tool, validate
from appliance.training.tools.lessons import Lesson, plan_lessons
from appliance.training.tools.passages import encode
from appliance.training.tools.toolsets import Request, read_families


def test_every_label_fits_its_tool():
    entries = [entry for held in (False, True) for family in read_families(validation=held) for entry in family]
    assert len(entries) > 600
    for entry in entries:
        for request in entry.calls:
            validate(all_optional(entry.tool), request.call)


def test_lessons_are_seeded_and_call_only_shown_tools_that_are_not_held_out():
    families = read_families()
    lessons = plan_lessons(families, 1)
    assert lessons == plan_lessons(families, 1) != plan_lessons(families, 2)
    held_out = {
        (entry.tool.name, entry.tool.description) for family in read_families(validation=True) for entry in family
    }
    for lesson in lessons:
        names = [tool.name for tool in lesson.tools]
        assert len(set(names)) == len(names)
        assert all(request.call.name in names for request in lesson.requests if request.call)
        assert held_out.isdisjoint((tool.name, tool.description) for tool in lesson.tools)


def test_a_varied_tool_still_takes_its_calls():
    for lesson in plan_lessons(read_families("hard"), 1):
        tools = {tool.name: all_optional(tool) for tool in lesson.tools}
        for request in lesson.requests:
            if request.call:
                validate(tools[request.call.name], request.call)


def test_a_passage_teaches_only_the_answers(model_folder):
    tokenizer = Tokenizer(model_folder)
    tool = Tool("feed", "Feeds.", (Parameter("tank", "integer"), Parameter("grams", "integer")))
    today = date(2030, 1, 1)
    requests = [Request("20 g to tank 2", today, Call("feed", {"grams": 20, "tank": 2})), Request("hi", today, None)]
    passage = encode(tokenizer, Lesson([tool], requests))
    template = TunedTemplate(tokenizer)
    call = template.call_opening + tokenizer.encode('{"name": "feed", "arguments": {"tank": 2, "grams": 20}}\n')
    assert passage.wanted.tolist() == [*call, template.refusal]
    prompt_end = template.ask("")[-1]
    assert passage.forest.tokens[passage.nodes].tolist() == [prompt_end, *call[:-1], prompt_end]
