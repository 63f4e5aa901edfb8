"""Finds the base checkpoint: the pinned one or another from the hub, or a local folder."""

import hashlib
import os
import re
from pathlib import Path

from appliance.model.configuration import read_architecture
from appliance.model.store import DEFAULT_BASE, ModelError

REPOSITORY = "ibm-granite/granite-4.0-350m"
REVISION = "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"
SHA256 = {
    "config.json": "089690e22b9eafadcdd385afa5b6f3ea2446674ff5398c71df23be059d7c795d",
    "chat_template.jinja": "9524df67b77a7b25a2dfee898f75b316a157eb9d855b51e32aeac79d7c8a83ce",
    "tokenizer.json": "e2bad66439538cb4d5a7580680932432ed9ece9d3b8577e675512bdf11599253",
    "model.safetensors": "21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc",
}

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_TEXT_FILES = ["tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]
_WEIGHT_FILES = ["model.safetensors", "model.safetensors.index.json", "model-*.safetensors"]

Source = str | Path | None  # Text such as "owner/model" is a name on the hub, unless there is such a folder.


def fetch(source: Source = None) -> Path:
    """The folder of the checked checkpoint.

    A folder with the pinned model's configuration is taken for a copy of it, and must match its checksums.
    """
    found = _locate(source)
    folder = found if isinstance(found, Path) else _download(found)
    is_pinned = base_name(source) == DEFAULT_BASE
    weights = [] if (folder / "model.safetensors.index.json").is_file() else ["model.safetensors"]
    needed = SHA256 if is_pinned else ["config.json", "tokenizer.json", *weights]
    if missing := [name for name in needed if not (folder / name).is_file()]:
        raise ModelError(f"the checkpoint in {folder} lacks {', '.join(missing)}")
    for name, expected in SHA256.items() if is_pinned else ():
        if _sha256(folder / name) != expected:
            raise ModelError(
                f"{(folder / name).resolve()} is not the {name} of {REPOSITORY} (its SHA-256 differs); "
                "delete it and download it again"
            )
    return folder


def base_name(source: Source) -> str:
    """What a model built from this source is called. Only the pinned checkpoint gets the default's name."""
    found = _locate(source)
    if isinstance(found, Path):
        config = found / "config.json"
        is_pinned, name = config.is_file() and _sha256(config) == SHA256["config.json"], found.resolve().name
    else:
        is_pinned, name = found == REPOSITORY, found.partition("/")[2]
    if is_pinned:
        return DEFAULT_BASE
    return f"other-{name}" if name == DEFAULT_BASE else name


def _locate(source: Source) -> Path | str:
    """A folder, or a name on the hub."""
    if source is None or source == REPOSITORY:
        return REPOSITORY
    if (folder := Path(source).expanduser()).is_dir():
        return folder
    if isinstance(source, str) and _HUB_NAME.fullmatch(source):
        return source
    raise ModelError(f"{source} is not a folder, nor a model's name on Hugging Face such as {REPOSITORY}")


def _download(repository: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read at import
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        if repository == REPOSITORY:
            paths = [hf_hub_download(REPOSITORY, name, revision=REVISION) for name in SHA256]
            return Path(paths[0]).parent
        folder = Path(hf_hub_download(repository, "config.json")).parent  # named after its revision
        read_architecture(folder)  # An unsupported model is refused before its gigabytes come.
        return Path(snapshot_download(repository, revision=folder.name, allow_patterns=_TEXT_FILES + _WEIGHT_FILES))
    except ModelError:
        raise
    except Exception as error:  # The hub's client passes on the errors of whichever transport it uses.
        raise ModelError(
            f"cannot download {repository} (with no internet, build from a folder that holds a copy): {error}"
        ) from error


def _sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
