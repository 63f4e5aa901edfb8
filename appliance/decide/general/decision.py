"""What the tool decider is told of earlier turns, and what it answers."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from appliance.tools import Call, Parameter, Tool

Outcome = Literal["call", "missing_value", "unsure", "off_topic", "out_of_range", "malformed"]
Example = tuple[str, dict[str, Any]]  # a sentence, and the arguments that it means
Examples = Mapping[str, Sequence[Example]]  # by the tool's name


class Turn(Struct, frozen=True):
    """An earlier exchange: what the user said, the call that was made, and what the tool gave."""

    text: str
    call: Call | None = None
    result: Any | None = None


class ToolDecision(Struct, frozen=True):
    """Only the outcome "call" may be carried out, and "unsure" once the user has agreed to its call.

    - "call" and "unsure": `call` is whole and valid.
    - "missing_value": `call` holds the values that are known, and `parameter` is the one to ask for.
    - "out_of_range": `call` holds the number as it was said, in `parameter`.
    - "off_topic", and without the mask "malformed": there is no call.
    """

    outcome: Outcome
    call: Call | None = None
    parameter: Parameter | None = None
    confidence: float = 1.0
    output: str = ""  # as the model wrote it; after a repair, both attempts, a line each
    repaired: bool = False
    tool: Tool | None = None
    text: str = ""  # the request
    doubtful: bool = False  # the call is "unsure", or will be once it has its missing values
