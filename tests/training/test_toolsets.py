"""The tools adapter's data."""

from datetime import date

from appliance.decide.general.spelling import all_optional
from appliance.tools import validate
from appliance.training.tools.lessons import plan_lessons
from appliance.training.tools.rounds import plan_rounds
from appliance.training.tools.toolsets import read_families


def test_every_label_fits_its_tool():
    entries = [entry for held in (False, True) for family in read_families(validation=held) for entry in family]
    assert len(entries) > 600
    for entry in entries:
        for request in entry.calls:
            validate(all_optional(entry.tool), request.call)
            # TOML reads a day without quotes as a date, which no call can hold.
            assert not any(isinstance(value, date) for value in request.call.arguments.values())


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


def test_no_round_teaches_a_tool_that_is_held_out():
    entries = [entry for family in read_families(validation=True) for entry in family]
    held_out = {(entry.tool.name, entry.tool.description) for entry in entries}
    rounds = plan_rounds(1)
    assert [len(lessons) for lessons in rounds[2:]] == [1120, 1200, 827]
    shown = (tool for lessons in rounds for lesson in lessons for tool in lesson.tools)
    assert held_out.isdisjoint((tool.name, tool.description) for tool in shown)
