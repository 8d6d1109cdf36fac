"""`isogloss pair` on documents aligned by people, on two Bibles, and on one manual's formats."""

import lzma
import random
import zipfile
from pathlib import Path

from benchmarks.harness import DATA, WORK, isogloss, report
from benchmarks.models import raw_model
from benchmarks.scoring import beads_in, strict_f1
from isogloss import pair

SETS = {"text-berg": ("de", "fr"), "mac": ("zh", "en")}
MANUAL = Path("/usr/share/debian-reference")
FOLDER = WORK / "pairing"


def scored(name, first, second, langs, gold, *flags):
    """The command's cost and strict F1."""
    beads = FOLDER / name
    cost = isogloss("pair", first, second, "--langs", langs, "--presplit", "--beads", beads, *flags)
    return cost, strict_f1(beads_in(beads), beads_in(gold))


def test_set(name, target, *flags):
    folder, langs = DATA / "documents" / name / "test", SETS[name]
    sides = (folder / lang for lang in langs)
    cost, f1 = scored(name, *sides, ",".join(langs), folder / "gold", *flags)
    title = name + " with a model" * bool(flags)
    report(f"{title}: F1", f1, at_least=target)
    report(f"{title}: CPU seconds", cost.cpu_seconds, at_most=10)


def calibration(name):
    folder, langs = DATA / "documents" / name / "test", SETS[name]
    gold = beads_in(folder / "gold")
    pairs = pair(*(folder / lang for lang in langs), langs=langs, presplit=True)
    for low, high in (0, 0.5), (0.5, 0.9), (0.9, 1.01):
        own = [each for each in pairs if low <= each.confidence < high]
        right = sum((Path(each.documents[0]).stem, *each.numbers) in gold for each in own)
        mean = sum(each.confidence for each in own) / len(own)
        beside = f"of {len(own):,} pairs, whose mean confidence is {mean:.2f}"
        report(f"{name}: right at confidence from {low}", right / len(own), beside=beside)


def bibles(lang):
    with lzma.open(DATA / f"parallel/en-{lang}/bible.tsv.xz", "rt", newline="\n") as file:
        verses = [line.rstrip("\n").split("\t") for line in file]
    chance, sides, beads = random.Random(0), ([], []), []
    for verse in verses:
        numbers = [[len(side)] * (chance.random() > 0.05) for side in sides]
        for side, text, own in zip(sides, verse, numbers, strict=True):
            side += [text] * len(own)
        beads += ["{}:{}".format(*numbers)] * any(numbers)
    for name, lines in {
        "en/bible.txt": sides[0],
        "other/bible.txt": sides[1],
        "gold/bible.beads": beads,
    }.items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_text("\n".join(lines) + "\n", "utf-8")
    cost, f1 = scored("bible", FOLDER / "en", FOLDER / "other", f"en,{lang}", FOLDER / "gold")
    report(f"Bibles in en and {lang}: F1", f1, at_least=0.97, beside=f"{len(verses):,} verses")
    report("  seconds", cost.seconds, at_most=120)
    report("  megabytes", cost.peak_megabytes, at_most=1000)


def epub_of(lang):
    """Debian ships the manual's EPUB no more, so its pages are bound into one."""
    pages = [*MANUAL.glob(f"index.{lang}.html"), *MANUAL.glob(f"pr*.{lang}.html")]
    pages += [*sorted(MANUAL.glob(f"ch*.{lang}.html")), *MANUAL.glob(f"ap*.{lang}.html")]
    kind = 'media-type="application/xhtml+xml"'
    items = "".join(f'<item id="{own.stem}" href="{own.name}" {kind}/>' for own in pages)
    spine = "".join(f'<itemref idref="{own.stem}"/>' for own in pages)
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


def manual():
    def prose(pairs):
        """Typesetting changes quotes and spaces, so only letters and digits are compared."""
        return {
            tuple("".join(filter(str.isalnum, side)) for side in (own.first, own.second))
            for own in pairs
            if own.first != own.second
        }

    for lang in "en", "de":
        (folder := FOLDER / f"html-{lang}").mkdir(exist_ok=True)
        for page in MANUAL.glob(f"*.{lang}.html"):
            (folder / page.name).write_bytes(page.read_bytes())
    html = prose(pair(FOLDER / "html-en", FOLDER / "html-de", langs="en,de"))
    for name, path_of in {
        "PDF": lambda lang: MANUAL / f"debian-reference.{lang}.pdf",
        "text": lambda lang: MANUAL / f"debian-reference.{lang}.txt.gz",
        "EPUB": epub_of,
    }.items():
        found = prose(pair(path_of("en"), path_of("de"), langs="en,de"))
        beside = f"of the HTML's {len(html):,} distinct translated pairs"
        report(
            f"Debian Reference: found in the {name}", len(found & html) / len(html), beside=beside
        )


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
        manual()
    else:
        print("  install debian-reference-en and debian-reference-de to compare formats")
