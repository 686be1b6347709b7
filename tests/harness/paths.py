import os
from pathlib import Path

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
_TARGET = Path(os.environ.get("CARGO_TARGET_DIR") or _CACHE / "nodeyard/target")
_BIN = Path(os.environ.get("NODEYARD_BIN_DIR") or _TARGET / "debug").resolve()

NODEYARD = _BIN / "nodeyard"
NODEYARDCTL = _BIN / "nodeyardctl"
