"""The separate environment that holds this checkout, the peers and their models."""

import os
import shutil
import subprocess
import sys
import venv
from importlib import metadata
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PEERS = ("mempalace", "tokenizers<1", "langgraph", "langgraph-checkpoint-sqlite", "huey")

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_OUR_MODEL = ("onnx/model_quantized.onnx", "tokenizer.json")
# Unless it finds all of these, Chroma downloads a copy of its own.
_THEIR_MODEL = (
    *("onnx/model.onnx", "tokenizer.json", "config.json"),
    *("special_tokens_map.json", "tokenizer_config.json", "vocab.txt"),
)


def is_inside(folder):
    return Path(sys.prefix).resolve() == folder.resolve()


def run_inside(folder, arguments):
    """Installs everything in `folder`, and runs Python there with a home folder of its own and no settings of ours."""
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True, symlinks=True)
    variables = {name: value for name, value in os.environ.items() if not name.upper().startswith(("SQL_", "PYTHON"))}
    subprocess.run([python, "-m", "pip", "install", "-q", f"{CHECKOUT}[semantic]", *PEERS], env=variables, check=True)
    home = folder / "home"
    home.mkdir(exist_ok=True)
    (home / ".env").touch()
    variables |= {"HOME": str(home), "HF_HOME": str(home / "hub"), "PYTHONDONTWRITEBYTECODE": "1"}
    variables |= {"ANONYMIZED_TELEMETRY": "False", "ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    variables |= {"MEMPALACE_EMBEDDING_MODEL": "minilm", "MEMPALACE_EMBEDDING_DEVICE": "cpu"}
    return subprocess.run([python, *arguments], env=variables, cwd=home, check=False).returncode


def fetch_models():
    """The bytes of our model's files, and of MemPalace's."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def fetched(name):
        return Path(try_to_load_from_cache(_REPOSITORY, name) or hf_hub_download(_REPOSITORY, name))

    theirs = Path.home() / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
    theirs.mkdir(parents=True, exist_ok=True)
    for name in _THEIR_MODEL:
        shutil.copyfile(fetched(name), theirs / Path(name).name)
    return sum(fetched(name).stat().st_size for name in _OUR_MODEL), folder_bytes(theirs)


def folder_bytes(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def installed_bytes(requirement):
    """The files of a package and of all that it requires."""
    from packaging.requirements import Requirement

    files, seen, waiting = set(), set(), [Requirement(requirement)]
    while waiting:
        wanted = waiting.pop()
        if (key := (wanted.name, frozenset(wanted.extras))) in seen:
            continue
        seen.add(key)
        package = metadata.distribution(wanted.name)
        files.update(Path(file.locate()).resolve() for file in package.files)
        for needed in map(Requirement, package.requires or ()):
            if not needed.marker or any(needed.marker.evaluate({"extra": extra}) for extra in ("", *wanted.extras)):
                waiting.append(needed)
    return sum(file.stat().st_size for file in files if file.is_file())
