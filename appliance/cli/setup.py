"""`appliance init` and `appliance check`."""

import os
from importlib import resources
from pathlib import Path

from appliance.config import Config, ConfigError, find_warnings


def init(path: Path) -> int:
    template = resources.files("appliance.cli").joinpath("config_template.toml").read_bytes()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # For its owner's eyes only, since the broker's password goes in it.
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(template)
    except OSError as error:
        raise ConfigError(f"{path}: not written: {error.strerror}") from None
    print(f"Wrote {path}. Edit it, then run: appliance check --config {path}")
    return 0


def check(config: Config, path: Path | None) -> int:
    from appliance.model import store
    from appliance.service import Service

    if config.model.path:
        try:
            store.read_manifest(config.model.path)
        except store.ModelError as error:
            raise ConfigError(f"model.path: {error}") from None
    with Service(config) as service:
        layout = service.home.layout
    print(f"{path} is valid.")
    print(f"Broker: {config.mqtt.address}, requests on {config.mqtt.prefix}/request")
    print(f"Declared devices: {len(layout.devices)}, areas: {len(layout.areas)}, routines: {len(config.routines)}")
    print(f"Discovery: {f'under {config.discovery.prefix}/' if config.discovery.enabled else 'off'}")
    print(f"Tools: {', '.join(tool.name for tool in config.tools) or 'none'}")
    print(f"HTTP APIs: {f'on {config.http.host}:{config.http.port}' if config.http else 'off'}")
    print(f"Fallback: {config.fallback.url.partition('?')[0] if config.fallback else 'off'}")
    print(f"Journal: {f'in {config.state_dir}' if config.journal.enabled else 'off'}")
    for warning in find_warnings(config):
        print(f"Warning: {warning}")
    return 0
