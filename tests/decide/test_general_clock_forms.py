"""Times in their parameters' layouts, with no model."""

from datetime import date

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool


def checked(text, description, written):
    tool = Tool("do", parameters=(Parameter("at", "string", True, description),))
    return review(tool, {"at": written}, Said(text, date(2031, 1, 29)), lambda *_: True, {}).arguments.get("at")


@pytest.mark.parametrize(
    ("text", "description", "written", "value"),
    [
        ("at 12:45pm", "As HH:MM.", "12:45pm", "12:45"),
        ("at 7pm", "24-hour, as HH:MM:SS.", "7pm", "19:00:00"),
        ("晚上八点", "24小时制", "晚上八点", "20:00"),
        ("at 18:15", "Like 6:30 PM.", "18:15", "6:15 PM"),
        ("at 18:15", "As hh:mm am.", "18:15", "06:15 pm"),
        ("at midnight", "Like 6:30pm.", "00:00", "12:00am"),
        ("at 7:30", "Like 6:30 PM.", "7:30", "7:30"),
        ("at 7pm", "Like 6:30 PM or 18:30.", "19:00", "19:00"),
        ("at 7pm", "When to start.", "7pm", "7pm"),
        ("tomorrow at 5:45pm", "As DD.MM.YYYY HH:MM.", "17:45", "30.01.2031 17:45"),
        ("tomorrow at 5:45pm", "As YYYY-MM-DDTHH:MM:SS.", "17:45", "2031-01-30T17:45:00"),
        ("at 5:45pm", "HH:MM, or YYYY-MM-DD HH:MM.", "17:45", "17:45"),
    ],
)
def test_a_time_is_written_as_the_description_shows(text, description, written, value):
    assert checked(text, description, written) == value


@pytest.mark.parametrize("description", ["As YYYY-MM-DD HH:MM.", "A cron expression."])
def test_a_bare_time_is_not_used_where_more_is_wanted(description):
    assert checked("at 5:45pm", description, "17:45") is None
