"""What a parameter has without being told."""

import re
from typing import Any

from appliance.tools import Parameter


def is_default(parameter: Parameter, value: Any) -> bool:
    """By its schema, or by its description: "Default is 1"."""
    stated = rf"(?i)default\w*(?: value)?(?: is| to|:)? ['\"]?{re.escape(str(value))}(?!\w|\.\d)"
    return value == parameter.default or bool(re.search(stated, parameter.description))
