"""The schemas of TMX and XLIFF, from the Debian packages that hold them."""

import functools
import zipfile
from pathlib import Path

from lxml import etree

from tests.installed import need

UNPACKED = Path(__file__).parents[1] / "build/debian"
"""Where CI puts those packages."""


def packaged(package, name):
    paths = [path for root in (Path("/"), UNPACKED) if (path := root / name).exists()]
    need(package, paths)
    return paths[0]


@functools.cache
def tmx_schema():
    omegat = packaged("omegat", "usr/share/omegat/OmegaT.jar")
    with zipfile.ZipFile(omegat) as jar, jar.open("schemas/tmx14.dtd") as file:
        return etree.DTD(file)


@functools.cache
def xliff_schema(version="1.2-strict"):
    symfony = packaged("php-symfony-translation", "usr/share/php/Symfony/Component/Translation")
    schemas = symfony / "Resources/schemas"
    source = etree.parse(schemas / f"xliff-core-{version}.xsd")
    source.find("{*}import").set("schemaLocation", str(schemas / "xml.xsd"))
    return etree.XMLSchema(source)
