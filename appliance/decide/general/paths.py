"""Paths and addresses. The model writes scan.tif for "inbox/scan.tif", and makes up a site from a noun."""

import re
from typing import Any

from appliance.decide.general.said import Said
from appliance.tools import Tool

_FILE = re.compile(r"[\w-]+\.[a-z][a-z\d]{0,3}")
_FOLDER = re.compile(r"folder|director|\bdir\b|path|prefix|目录|文件夹", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![\w.-])([\w-]+(?:\.[\w-]+)+|localhost):(\d{2,5})\b", re.ASCII)
_HOST = re.compile(r"https?://(?:www\.)?([\w-]+(?:\.[\w-]+)*)")
_NAME_ALONE = re.compile(r"\b(?:without|only|no|not)\b|不[含带]", re.IGNORECASE)


def settle_folders(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """Sets the whole path, where the tool has no other place for a folder and does not ask for the name alone."""
    arguments = dict(written)
    if any(_FOLDER.search(f"{p.name} {p.description}") for p in tool.parameters if p.name not in written):
        return arguments
    for parameter in (p for p in tool.parameters if not p.enum and not _NAME_ALONE.search(p.description)):
        if _has_lost_folder(name := written.get(parameter.name, ""), written, said):
            paths = set(re.findall(rf"(?<![^\s'\"(])[\w.~/-]*/{re.escape(name)}", said.request, re.ASCII))
            if len(paths) == 1 and len(path := paths.pop()) <= parameter.max_length:
                arguments[parameter.name] = path
    return arguments


def drops_a_folder(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    return any(_has_lost_folder(value, arguments, said) for value in arguments.values())


def drops_a_port(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether the call has nas.lan for "nas.lan:8080", and that port nowhere else."""
    addresses = _ADDRESS.findall(said.request)
    return any(host in arguments.values() and port not in str(arguments) for host, port in addresses)


def invents_a_host(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a URL leads to a host that neither the user nor the tool gave: bakery.com for "our bakery's site"."""
    for parameter in (p for p in tool.parameters if p.name in arguments and not p.enum):
        known = f"{said.source} {tool.description} {parameter.description} {parameter.default}".lower()
        if any(host not in known for host in _HOST.findall(str(arguments[parameter.name]).lower())):
            return True
    return False


def _has_lost_folder(value: Any, arguments: dict[str, Any], said: Said) -> bool:
    """Whether it is a file's name that was said only with a folder, which the call has nowhere."""
    if not isinstance(value, str) or not _FILE.fullmatch(value):
        return False
    folders = re.findall(rf"(?<![\w.-])(?:([\w.-]+)[/\\])?{re.escape(value)}", said.request)
    return bool(folders) and all(folder and folder.lower() not in str(arguments).lower() for folder in folders)
