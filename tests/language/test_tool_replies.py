"""How a parameter's range is worded."""

import pytest

from appliance.language.tool_replies import ToolReplies
from appliance.tools import parse_tool


@pytest.mark.parametrize(
    ("bounds", "english", "chinese"),
    [
        ({"minimum": 1, "maximum": 5}, "1 to 5", "1到5"),
        ({"minimum": 1}, "1 or more", "1及以上"),
        ({"exclusiveMinimum": 0}, "more than 0", "大于0"),
        ({"minimum": 0, "exclusiveMaximum": 1}, "0 or more, less than 1", "0及以上，小于1"),
    ],
)
def test_a_range_is_told_as_it_was_given(bounds, english, chinese):
    tool = parse_tool({"name": "dose", "parameters": {"properties": {"litres": {"type": "number", **bounds}}}})
    assert ToolReplies("en").out_of_range("dose", tool.parameters[0]) == f"For dose, litres must be {english}."
    assert chinese in ToolReplies("zh").out_of_range("dose", tool.parameters[0])
