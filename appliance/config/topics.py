"""What MQTT allows as a topic, and which are the service's own."""

import re

OWN_TOPICS = ("request", "response", "progress", "event", "status", "home", "info")  # under the prefix

# A broker drops a client that sends a topic with a control character, a non-character or too many levels.
_NONCHARACTERS = "".join(chr(plane << 16 | low) for plane in range(17) for low in (0xFFFE, 0xFFFF))
_NOT_IN_TOPICS = re.compile(f"[+#\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef{_NONCHARACTERS}]")
_MAX_TOPIC_LEVELS = 200
_MAX_TOPIC_BYTES = 65535


def is_topic(text: str) -> bool:
    """Whether a message can be published there."""
    return (
        not _NOT_IN_TOPICS.search(text) and 0 < len(text.encode()) <= _MAX_TOPIC_BYTES
        and text.count("/") < _MAX_TOPIC_LEVELS
    )  # fmt: skip


def is_topic_filter(text: str) -> bool:
    """Whether it can be subscribed to: a topic that may hold `+` as a level and `#` as the last one."""
    levels = text.split("/")
    if levels[-1] == "#":
        levels[-1] = "+"
    return is_topic("/".join("x" if level == "+" else level for level in levels))


def require_topic(key: str, topic: str) -> None:
    if not is_topic(topic) or topic.endswith("/"):
        raise ValueError(f"`{key}` must be an MQTT topic with no `+`, `#`, control character or final `/`: {topic!r}")
