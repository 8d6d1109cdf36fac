"""The files of Debian's packages, which are downloaded and unpacked but not installed."""

import subprocess
from pathlib import Path

from benchmarks.harness import WORK

_PACKAGE_OF_CATALOGUE = {
    "audacity": "audacity-data",
    "coreutils": "coreutils",
    "gtk30": "libgtk-3-common",
    "gtk30-properties": "libgtk-3-common",
    "postgres-15": "postgresql-15",
    "vlc": "vlc-l10n",
}


def unpack(package: str) -> Path:
    if not (folder := WORK / "debian" / package).is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "-qq", "download", package], cwd=folder.parent, check=True)
        (archive,) = folder.parent.glob(f"{package}_*.deb")
        subprocess.run(["dpkg", "-x", archive, folder], check=True)
        archive.unlink()
    return folder


def catalogue_file(lang: str, catalogue: str) -> Path:
    locales = unpack(_PACKAGE_OF_CATALOGUE[catalogue]) / "usr/share/locale"
    return locales / lang / "LC_MESSAGES" / f"{catalogue}.mo"
