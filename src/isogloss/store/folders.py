"""The container for all that users store: a JSON manifest beside safetensors and JSON parts."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError, os_errors
from isogloss.core.messages import option
from isogloss.core.settings import StrPath, checked_path
from isogloss.core.version import __version__
from isogloss.store.atomic import DRAFT, replacing, status_for
from isogloss.store.guard import note_input
from isogloss.store.locks import locked
from isogloss.store.parts import PART_FILE, Parts, StoredParts, damage_errors, write_part
from isogloss.store.privacy import set_permissions

MANIFEST = "isogloss.json"
CHECKPOINT_FOLDER = ".unfinished"
_LOCK = ".lock"


@dataclass(frozen=True)
class FolderFormat:
    """One kind of stored thing, such as a model, and the newest version of its format."""

    kind: str
    version: int
    is_input: bool = True
    """False for what a run writes for itself, and so may read and then replace."""

    def open(self, path: StrPath, *, whole: bool = True) -> tuple[dict[str, Any], StoredParts]:
        """Return the manifest and the parts. Unless `whole`, large parts are barely checked."""
        folder = self._folder(path)
        manifest = self._read_manifest(folder)
        with damage_errors(folder):
            parts = StoredParts(folder, manifest["parts"])
        if self.is_input:
            for name in (".", MANIFEST, *manifest["parts"].values()):
                note_input(folder / name, folder)
        if whole:
            parts.check_whole()
        return manifest, parts

    def _folder(self, path: object) -> Path:
        return checked_path(path, f"the path of the {self.kind}'s folder")

    def check_output(self, path: StrPath) -> None:
        """Refuse a path that a save could not use; call it before long work."""
        folder = self._folder(path)
        with os_errors("write", folder):
            existing = next(place for place in (folder, *folder.parents) if place.exists())
            if not existing.is_dir():
                raise IsoglossError(f"cannot write {folder}: {existing} is a file, not a folder")
            if not os.access(existing, os.W_OK):
                raise IsoglossError(f"cannot write {folder}: {existing} is read-only")
            if (folder / MANIFEST).exists():
                self._read_manifest(folder)
            elif existing == folder and not all(map(_is_leftover, folder.iterdir())):
                raise IsoglossError(
                    f"{folder} is not empty and is not an isogloss {self.kind}; "
                    "choose another folder"
                )

    @contextmanager
    def claimed(self, path: StrPath | None) -> Iterator[None]:
        """Check an output folder, and keep other runs out of it. A thread may nest its claims."""
        if path is None:
            yield
            return
        self.check_output(path)
        with locked(self._folder(path), _LOCK):
            yield

    def save(self, path: StrPath, metadata: Mapping[str, Any], parts: Parts) -> None:
        """Write new parts, then replace the manifest, then remove the old parts."""
        folder = self._folder(path)
        header = {"kind": self.kind, "format": self.version, "isogloss": __version__}
        with self.claimed(folder), os_errors("write", folder):
            try:
                named = parts.items() if isinstance(parts, Mapping) else parts
                files = {name: write_part(folder / MANIFEST, name, part) for name, part in named}
                manifest = {**header, **metadata, "parts": files}
                text = json.dumps(manifest, ensure_ascii=False, indent=2)
                # Only now are all the inputs known, since parts may be made as they are written.
                set_permissions(folder, like=folder.stat())
                status = status_for(folder / MANIFEST)
                for name in files.values():
                    set_permissions(folder / name, like=status)
                with replacing(folder / MANIFEST, at_once=True) as draft:
                    draft.write_text(text + "\n", encoding="utf-8")
            finally:
                current = self._part_files(folder)
                for file in filter(_is_leftover, list(folder.iterdir())):
                    # Windows keeps a part that another process has mapped.
                    with suppress(OSError):
                        if file.name not in {*current, _LOCK, CHECKPOINT_FOLDER}:
                            file.unlink()

    def _part_files(self, folder: Path) -> set[str]:
        if not (folder / MANIFEST).exists():
            return set()
        with damage_errors(folder):
            return set(
                filter(PART_FILE.fullmatch, dict(self._read_manifest(folder)["parts"]).values())
            )

    def _read_manifest(self, folder: Path) -> dict[str, Any]:
        path = folder / MANIFEST
        if not path.is_file():
            cause = f"it has no {MANIFEST}" if folder.exists() else "there is no such folder"
            if (folder / CHECKPOINT_FOLDER).exists():
                cause = f"its training has not finished; {option('resume', True)} goes on with it"
            raise IsoglossError(f"{folder} is not an isogloss {self.kind}: {cause}")
        with os_errors("read", path), damage_errors(path):
            manifest = json.loads(path.read_bytes())
            if manifest["kind"] != self.kind:
                raise IsoglossError(
                    f"{folder} holds an isogloss {manifest['kind']}, not an isogloss {self.kind}"
                )
            if manifest["format"] > self.version:
                raise IsoglossError(
                    f"{folder} has {self.kind} format {manifest['format']}, and this release "
                    f"reads up to {self.version}; upgrade isogloss"
                )
        return manifest


def _is_leftover(path: Path) -> bool:
    """Whether a killed run could have left this file. The safetensors library writes to .tmp*."""
    name = path.name
    is_draft = name.startswith(DRAFT) or re.fullmatch(r"\.tmp\w{6}", name)
    return bool(is_draft or PART_FILE.fullmatch(name) or name in (_LOCK, CHECKPOINT_FOLDER))
