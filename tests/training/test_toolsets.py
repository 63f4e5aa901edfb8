"""The tools adapter's data."""

from appliance.decide.general.spelling import all_optional
from appliance.tools import validate
from appliance.training.tools.lessons import plan_lessons
from appliance.training.tools.toolsets import read_families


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
    held_out = {entry.tool.description for family in read_families(validation=True) for entry in family}
    for lesson in lessons:
        names = [tool.name for tool in lesson.tools]
        assert len(set(names)) == len(names)
        assert all(request.call.name in names for request in lesson.requests if request.call)
        assert held_out.isdisjoint(tool.description for tool in lesson.tools)
