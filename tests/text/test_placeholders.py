import random
import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss.text.placeholders import read_placeholders, unmatched_placeholders
from tests.installed import need

DIRECTIVES = {
    "c-format": "%s %d %i %u %x %ld %lu %5.2f %g %c %*d %.*s %% %1$s %2$d %2$s %1$d %zu %-3d %",
    "python-format": "%s %r %d %x %.1f %(a)s %(a)d %(b)s %(b)r %%",
    "python-brace-format": "{0} {1} {a} {b} {a.b} {a[0]}",
    "qt-format": "%1 %2 %3",
}
PLURAL_FORMS = "Plural-Forms: nplurals=2; plural=n != 1;"


def unmatched(source, target, *flags, lang="de", **form):
    texts = source, target
    sides = zip(texts, unmatched_placeholders(*texts, ("en", lang), flags, **form), strict=True)
    return [text[found.start : found.end] for text, side in sides for found in side]


def rejected_by_msgfmt(entries, folder):
    """Each entry stands on one line, so that an error's line is its number."""
    header = f'msgid "" msgstr "Content-Type: text/plain; charset=UTF-8\\n{PLURAL_FORMS}\\n"'
    (folder / "a.po").write_text("\n".join([header, *entries]) + "\n")
    command = ["msgfmt", "-c", "-o", "a.mo", "a.po"]
    errors = subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr
    lines = re.findall(r"^a\.po:(\d+): (?!warning)", errors, re.MULTILINE)
    return {(int(line) - 2) // 2 for line in lines}


@pytest.mark.parametrize(
    ("flag", "is_singular"),
    # In a singular, msgfmt 0.21 lets through even names in braces that nothing would fill.
    [
        *((flag, False) for flag in DIRECTIVES),
        *((flag, True) for flag in DIRECTIVES if "brace" not in flag),
    ],
)
def test_the_verdict_is_that_of_msgfmt(flag, is_singular, tmp_path):
    need("msgfmt", shutil.which("msgfmt"))
    draw, directives = random.Random(1), DIRECTIVES[flag].split()
    # msgfmt does not check the translations of a source that is itself broken.
    sound = [form for form in directives if form != "%" and not re.search(r"[$(]", form)]
    pairs = []
    for _ in range(400):
        named = flag == "python-format" and draw.random() < 0.5
        source = draw.sample(["%(a)s", "%(b)s"] if named else sound, draw.randint(1, 2))
        target = [draw.choice([old, old, *draw.sample(directives, 1)]) for old in source]
        target = draw.choice([target, target, target[::-1], target[1:]])
        pairs.append(("; ".join(["a", *source]), "; ".join(["b", *target])))
    entry = '#, {0}\nmsgctxt "{1}" msgid "{2}" msgstr "{3}"'
    if is_singular:
        entry = (
            '#, {0}\nmsgctxt "{1}" msgid "{2}" msgid_plural "{2}" msgstr[0] "{3}" msgstr[1] "{2}"'
        )
    expected = rejected_by_msgfmt(
        [entry.format(flag, n, *pair) for n, pair in enumerate(pairs)], tmp_path
    )
    verdicts = [bool(unmatched(*pair, flag, is_for_one_number=is_singular)) for pair in pairs]
    assert 20 < len(expected) < 380
    assert [pair for n, pair in enumerate(pairs) if verdicts[n] != (n in expected)] == []


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("%s has %d books", "%2$d Bücher hat %1$s"),
        ("%-10s %5.2f%%", "%s %.1f %%"),
        ("50% of all, 5% done", "50%ige, 5 % de"),
        ("%1 of %2", "%2中%1"),
        ("%1h %2m, %3", "%1 ч %2 мин, %3"),
        ("%1%2", "%1 %2"),
        ("%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M"),
        ("{} of {}", "{1}: {0}"),
        ("{0:N2} for {name!r}", "{name} {0,-8:N1}"),
        ("{{ user }} { $count }", "{{user}} {$count}"),
        ("{n, plural, one {# book} other {# books}}", "{n}本"),
        ("{n, plural, one {book} other {books}}", "{n, plural, one {Buch} other {Bücher}}"),
        ("{0,choice,0#no files|1<{0} files}", "{0} Dateien"),
        ("{pre,post}inst at {0,time}", "{post,pre}inst um {0}"),
        ("{n, plural, offset:1 =1 {{a}} other {{a} and #}} #1", "{a} und {n}"),
        ("%Ln files", "%n Dateien"),
        ("%1%", "%%1"),
        ("%,d items", "%d Dinge"),
        ("a 20 % solution", "eine 20 %ige Lösung"),
        ("%a %d", "%d %a"),
    ],
)
def test_what_a_translator_may_change(source, target):
    assert unmatched(source, target) == []


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Delete %1 now", "Jetzt % 1 löschen", ["%1"]),
        ("Delete %1", "1% löschen", ["%1"]),
        ("Open %s", "% s öffnen", ["%s"]),
        ("Open %s", "％s を開く", ["%s"]),
        ("%s has %d", "%d hat %s", ["%s", "%d", "%d", "%s"]),
        ("%s and %s", "%s", ["%s"]),
        ("%s in %s", "%2$s: %s", ["%s", "%s"]),
        ("%(name)s", "%(nom)s", ["%(name)s", "%(nom)s"]),
        ("%(name)s.", "%(name).", ["%(name)s"]),
        ("{0} of {1}", "{ 0} von {1}", ["{0}", "{ 0}"]),
        ("Hello {{name}}", "Hallo {name}", ["{{name}}", "{name}"]),
        ("${user} uses %PRODUCTNAME", "{user} nutzt es", ["${user}", "%PRODUCTNAME", "{user}"]),
        ("{n, plural, other {# books}}", "{n, plural, other {Bücher}}", ["#"]),
        ("{n, select, other {it}}", "{zahl, select, other {es}}", ["{zahl, select,"]),
        ("{n, plural, other {#}}", "{n, plural, eins {#} other {#}}", ["{n, plural,"]),
        ("{n, plural, other {#}}", "{n, plural, one {#}}", ["{n, plural,"]),
        ("{n, plural, other {#}}", "{n, plural, other {#}", ["{n, plural,"]),
        ("{0} files", "{0}} Dateien", ["{0}", "{0}}"]),
        ("%,d of $name$ { $a-b }", "von", ["%,d", "$name$", "{ $a-b }"]),
    ],
)
def test_what_breaks_a_program_is_found_with_its_place(source, target, expected):
    assert unmatched(source, target) == expected


def test_the_language_or_a_flag_settles_what_a_percent_sign_is():
    assert unmatched("20% or 5% or half", "%20 veya %5 veya %50'si", lang="tr") == []
    assert unmatched("%d%% done", "%d% fertig", "c-format") == ["% f"]
    assert unmatched("Use %d or %u", "Nimm beide", "no-c-format") == []


def test_a_lone_apostrophe_hides_a_java_argument():
    assert unmatched("The image {0}", "L'image {0}", "java-format") == ["{0}"]
    assert unmatched("The image {0}", "L''image {0}", "java-format") == []


@given(
    st.lists(st.sampled_from([*"%{}$#1sd*.,|< ", "{n,plural,", "{n,choice,", "other{"])).map(
        "".join
    )
)
def test_any_text_has_the_placeholders_that_it_has(text):
    assert unmatched(text, text) == []
    assert all(text[found.start] in "%{$#" for found in read_placeholders(text, "en"))
