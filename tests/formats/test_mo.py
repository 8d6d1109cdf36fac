"""A catalogue that msgfmt has compiled reads as its source does."""

import shutil
import subprocess

import pytest
from babel.messages.pofile import read_po

import isogloss
from isogloss import IsoglossError
from isogloss.formats import po
from isogloss.formats.files import InputFile
from isogloss.formats.units import Losses
from tests.installed import need

CATALOGUE = r"""msgid ""
msgstr ""
"PO-Revision-Date: 2005-01-02 10:00GMT\n"
"Last-Translator: Jörg\n"
"Language: de\n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

msgid "Open the \"door\".\n"
msgstr "Öffnen Sie die \"Tür\".\n"

msgctxt "menu"
msgid "Size"
msgstr "Größe"

msgid "%d book"
msgid_plural "%d books"
msgstr[0] "%d Buch"
msgstr[1] "%d Bücher"
"""


def compiled(write, text=CATALOGUE, charset="UTF-8", order="little"):
    need("msgfmt", shutil.which("msgfmt"))
    source = write("de.po", text.replace("CHARSET", charset).encode(charset))
    path = source.with_suffix(".mo")
    subprocess.run(["msgfmt", f"--endianness={order}", "-o", path, source], check=True)
    return path


def units(path):
    found = po.read_units(InputFile(path), ("en", "de"), Losses())
    return sorted((unit.key, unit.source, unit.target, unit.codes) for unit in found)


@pytest.mark.parametrize(("charset", "order"), [("UTF-8", "little"), ("ISO-8859-1", "big")])
def test_the_units_are_those_of_the_source(write, charset, order):
    path = compiled(write, charset=charset, order=order)
    assert len(units(path)) == 4
    assert units(path) == units(path.with_suffix(".po"))


def test_converting_back_to_po(write, tmp_path):
    isogloss.convert(compiled(write, CATALOGUE.replace("GMT", "+0000")), tmp_path / "back.po")
    with (tmp_path / "back.po").open("rb") as file:
        catalogue = read_po(file)
    assert catalogue.get("Size", "menu").string == "Größe"
    assert tuple(catalogue["%d book"].string) == ("%d Buch", "%d Bücher")


def test_no_text_is_written_under_the_ending_of_a_compiled_file(write, tmp_path):
    with pytest.raises(IsoglossError, match="msgfmt"):
        po.copy_units(InputFile(compiled(write)), bool, tmp_path / "kept.mo")
    assert not (tmp_path / "kept.mo").exists()


def test_messages_that_depend_on_the_system_are_counted(write, warnings_of):
    entry = '\n#, c-format\nmsgid "%<PRIu64> bytes"\nmsgstr "%<PRIu64> Byte"\n'
    assert len(units(compiled(write, CATALOGUE + entry))) == 4
    assert warnings_of()[0].endswith("left out: 1")


@pytest.mark.parametrize("length", [0, 10, 40, -20])
def test_a_file_that_is_cut_short(write, length):
    with pytest.raises(IsoglossError, match="damaged"):
        units(write("cut.mo", compiled(write).read_bytes()[:length]))
