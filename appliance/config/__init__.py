"""The owner's configuration: one TOML file, checked whole before anything starts."""

import socket
from pathlib import Path

from msgspec.structs import replace

from appliance.config.reading import ConfigError, read_file, read_text, suggestion
from appliance.config.tables import (
    AreaConfig,
    Config,
    DeviceConfig,
    DiscoveryConfig,
    FallbackConfig,
    HttpConfig,
    JournalConfig,
    ModelConfig,
    MqttConfig,
    OverrideConfig,
    RoutineConfig,
    SafetyConfig,
    is_loopback,
)
from appliance.config.tools import ExampleConfig, ToolConfig
from appliance.config.topics import OWN_TOPICS, is_topic, is_topic_filter
from appliance.config.warnings import find_warnings

__all__ = [
    "OWN_TOPICS", "AreaConfig", "Config", "ConfigError", "DeviceConfig", "DiscoveryConfig", "ExampleConfig",
    "FallbackConfig", "HttpConfig", "JournalConfig", "ModelConfig", "MqttConfig", "OverrideConfig", "RoutineConfig",
    "SafetyConfig", "ToolConfig", "find_warnings", "is_loopback", "is_topic", "is_topic_filter", "load", "parse",
    "suggestion",
]  # fmt: skip


def load(path: Path | str) -> Config:
    """Raises ConfigError, whose message starts with the path."""
    return _with_hostname(read_file(Path(path), Config))


def parse(text: str, folder: Path = Path()) -> Config:
    """Relative paths in the text start at `folder`. Raises ConfigError."""
    return _with_hostname(read_text(text, Config, folder))


def _with_hostname(config: Config) -> Config:
    prefix = config.mqtt.prefix.replace("{hostname}", socket.gethostname())
    return replace(config, mqtt=replace(config.mqtt, prefix=prefix))
