"""`isogloss pair` on documents aligned by people, on two Bibles, and on Debian's manuals."""

import lzma
import random
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

from benchmarks.harness import DATA, WORK, isogloss, report
from benchmarks.models import raw_model
from benchmarks.scoring import beads_in, strict_f1
from isogloss import pair

SETS = {"text-berg": ("de", "fr"), "mac": ("zh", "en")}
MANUAL = Path("/usr/share/debian-reference")
GUIDE = Path("/usr/share/doc/installation-guide-amd64")
FOLDER = WORK / "pairing"

OMEGAT_PROJECT = """<?xml version="1.0" encoding="UTF-8"?>
<omegat><project version="1.0">
<source_dir>source</source_dir><target_dir>target</target_dir><tm_dir>tm</tm_dir>
<glossary_dir>glossary</glossary_dir><dictionary_dir>dictionary</dictionary_dir>
<source_lang>en</source_lang><target_lang>de</target_lang>
<sentence_seg>true</sentence_seg><remove_tags>false</remove_tags>
</project></omegat>"""
# Unless it is told to read them, OmegaT drops the tags of other tools' memories.
OMEGAT_PREFERENCES = """<?xml version="1.0" encoding="UTF-8"?>
<omegat><preference version="1.0">
<ext_tmx_show_level2>true</ext_tmx_show_level2><ext_tmx_use_slash>true</ext_tmx_use_slash>
</preference></omegat>"""
# By default, OmegaT also offers each address for translation, and counts its parts as words.
OMEGAT_FILTERS = """<?xml version="1.0" encoding="UTF-8"?>
<filters><filter className="org.omegat.filters2.html2.HTMLFilter2" enabled="true">
<files sourceFilenameMask="*.html" targetFilenamePattern="${filename}" sourceEncoding="UTF-8"/>
<option name="translateHref" value="false"/><option name="translateSrc" value="false"/>
</filter></filters>"""


def pairing_command(name):
    folder, langs = DATA / "documents" / name / "test", SETS[name]
    return "pair", *(folder / lang for lang in langs), "--langs", ",".join(langs), "--presplit"


def score_beads(name, gold, *command):
    """Run the command, and return its cost and strict F1."""
    beads = FOLDER / name
    cost = isogloss(*command, "--beads", beads)
    return cost, strict_f1(beads_in(beads), beads_in(gold))


def test_set(name, target, *flags):
    gold = DATA / "documents" / name / "test/gold"
    cost, f1 = score_beads(name, gold, *pairing_command(name), *flags)
    title = f"{name} with a model" if flags else name
    report(f"{title}: F1", f1, at_least=target)
    report(f"{title}: CPU seconds", cost.cpu_seconds, at_most=10)


def calibration(name):
    folder, langs = DATA / "documents" / name / "test", SETS[name]
    gold = beads_in(folder / "gold")
    pairs = pair(*(folder / lang for lang in langs), langs=langs, presplit=True)
    for low, high in (0, 0.5), (0.5, 0.9), (0.9, 1.01):
        rows = [row for row in pairs if low <= row.confidence < high]
        right = sum((Path(row.documents[0]).stem, *row.numbers) in gold for row in rows)
        mean = sum(row.confidence for row in rows) / len(rows)
        beside = f"of {len(rows):,} pairs, whose mean confidence is {mean:.2f}"
        report(f"{name}: right at confidence from {low}", right / len(rows), beside=beside)


def bibles(lang):
    with lzma.open(DATA / f"parallel/en-{lang}/bible.tsv.xz", "rt", newline="\n") as file:
        verses = [line.rstrip("\n").split("\t") for line in file]
    chance, sides, beads = random.Random(0), ([], []), []
    for verse in verses:
        numbers = [[len(side)] if chance.random() > 0.05 else [] for side in sides]
        for side, text, is_kept in zip(sides, verse, numbers, strict=True):
            if is_kept:
                side.append(text)
        if any(numbers):
            beads.append("{}:{}".format(*numbers))
    for name, lines in {
        "en/bible.txt": sides[0],
        "other/bible.txt": sides[1],
        "gold/bible.beads": beads,
    }.items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_text("\n".join(lines) + "\n", "utf-8")
    command = "pair", FOLDER / "en", FOLDER / "other", "--langs", f"en,{lang}", "--presplit"
    cost, f1 = score_beads("bible", FOLDER / "gold", *command)
    report(f"Bibles in en and {lang}: F1", f1, at_least=0.97, beside=f"{len(verses):,} verses")
    report("  seconds", cost.seconds, at_most=120)
    report("  megabytes", cost.peak_megabytes, at_most=1000)


def epub_of(lang):
    """Debian ships the manual's EPUB no more, so its pages are bound into one."""
    pages = [*MANUAL.glob(f"index.{lang}.html"), *MANUAL.glob(f"pr*.{lang}.html")]
    pages += [*sorted(MANUAL.glob(f"ch*.{lang}.html")), *MANUAL.glob(f"ap*.{lang}.html")]
    kind = 'media-type="application/xhtml+xml"'
    items = "".join(f'<item id="{page.stem}" href="{page.name}" {kind}/>' for page in pages)
    spine = "".join(f'<itemref idref="{page.stem}"/>' for page in pages)
    with zipfile.ZipFile(path := FOLDER / f"manual.{lang}.epub", "w") as book:
        book.writestr(
            "META-INF/container.xml", '<container><rootfile full-path="book.opf"/></container>'
        )
        book.writestr(
            "book.opf", f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"
        )
        for page in pages:
            book.write(page, page.name)
    return path


def letters_of(pairs):
    """Typesetting changes quotes and spaces, so only letters and digits are compared."""
    return {
        tuple("".join(filter(str.isalnum, side)) for side in (row.first, row.second))
        for row in pairs
        if row.first != row.second
    }


def formats_of_a_manual():
    for lang in "en", "de":
        (folder := FOLDER / f"html-{lang}").mkdir(exist_ok=True)
        for page in MANUAL.glob(f"*.{lang}.html"):
            shutil.copy(page, folder)
    html = letters_of(pair(FOLDER / "html-en", FOLDER / "html-de", langs="en,de"))
    for name, path_of, target in [
        ("PDF", lambda lang: MANUAL / f"debian-reference.{lang}.pdf", 0.9),
        ("text", lambda lang: MANUAL / f"debian-reference.{lang}.txt.gz", None),
        ("EPUB", epub_of, None),
    ]:
        found = letters_of(pair(path_of("en"), path_of("de"), langs="en,de"))
        beside = f"of the HTML's {len(html):,} distinct translated pairs"
        share = len(found & html) / len(html)
        report(f"Debian Reference: found in the {name}", share, at_least=target, beside=beside)


def pages_of_the_guide(lang):
    others = shutil.ignore_patterns("install.*", "images")
    return shutil.copytree(
        GUIDE / lang, FOLDER / f"guide-{lang}", ignore=others, dirs_exist_ok=True
    )


def omegat(name, pages, memory):
    """Have OmegaT translate pages from a memory, and report the words that it matched exactly."""
    shutil.rmtree(project := FOLDER / "omegat", ignore_errors=True)
    for folder in "source", "target", "tm/auto", "glossary", "dictionary", "omegat", "settings":
        (project / folder).mkdir(parents=True)
    (project / "omegat.project").write_text(OMEGAT_PROJECT)
    (project / "settings/omegat.prefs").write_text(OMEGAT_PREFERENCES)
    (project / "omegat/filters.xml").write_text(OMEGAT_FILTERS)
    for page in pages:
        shutil.copy(page, project / "source")
    memory.save(project / "tm/auto/memory.tmx")
    flags = "--mode=console-translate", f"--config-dir={project / 'settings'}"
    subprocess.run(["omegat", project, *flags], check=True, capture_output=True)
    counts = (project / "omegat/project_stats.txt").read_text()
    total, left = (
        int(re.search(rf"^{row}:\s+\d+\s+(\d+)", counts, re.MULTILINE)[1])
        for row in ("Total", "Remaining")
    )
    beside = f"of {total:,} words"
    report(f"{name}: matched exactly by OmegaT", 1 - left / total, at_least=0.9, beside=beside)


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    calibration("text-berg")
    calibration("mac")
    test_set("text-berg", 0.91)
    test_set("mac", 0.88)
    test_set("mac", 0.92, "--model", raw_model("zh"))
    bibles("de")
    bibles("zh")
    if MANUAL.is_dir():
        formats_of_a_manual()
    else:
        print("  install debian-reference-en and debian-reference-de to compare formats")
    if GUIDE.is_dir() and shutil.which("omegat"):
        pages = sorted(GUIDE.glob("en/*.html"))
        memory = pair(*map(pages_of_the_guide, ("en", "de")), langs="en,de")
        omegat("Installation guide", pages, memory)
        omegat("  its longest page", [max(pages, key=lambda page: page.stat().st_size)], memory)
    else:
        print("  install omegat and installation-guide-amd64 to try a memory's tags")
