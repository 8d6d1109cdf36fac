"""What a font's name tells: that its codes stand for other characters, or that it is for code."""

import re

from isogloss.formats.documents.blocks import UNREADABLE

_SYMBOL_FROM_20 = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?"
    "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
)
_SYMBOL_FROM_A1 = (
    "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪"
    f"{UNREADABLE}⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)
_CHARACTERS = {
    "symbol": dict(enumerate(_SYMBOL_FROM_20, 0x20)) | dict(enumerate(_SYMBOL_FROM_A1, 0xA1)),
    # Only the bullets, ticks and arrows, and what Word's autocorrection inserts.
    "wingdings": dict(zip(b"(*JKLlno\x9f\xa7\xa8", "☎✉☺😐☹●■□•▪☐", strict=True))
    | dict(zip(b"\xd8\xdf\xe0\xe7\xe8\xf0\xf3\xfb\xfc\xfd\xfe", "➢←→⬅➔⇨⇔✗✓☒☑", strict=True)),
}
_SYMBOL_FONT = re.compile(r"symbol$|wingdings|webdings|zapf ?dingbats|mt extra", re.IGNORECASE)
# Windows gives such a font's codes again in the private use area.
_CODE = re.compile("[!-\x9f\xa1-\xff\uf020-\uf0ff]")
_PRIVATE_CODE = re.compile("[\uf020-\uf0ff]")
_MONOSPACED = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|(?:cm|sf)tt\d|nimbusmon", re.IGNORECASE
)


def as_shown(text: str, font: str) -> str:
    """Return the characters that a font draws for a text: `μ` for the `m` of Symbol."""
    characters = _CHARACTERS.get(font.lower(), {})
    codes = _CODE if _SYMBOL_FONT.match(font) else _PRIVATE_CODE
    return codes.sub(lambda code: characters.get(ord(code[0]) & 0xFF, UNREADABLE), text)


def is_monospaced(font: str) -> bool:
    return bool(_MONOSPACED.search(font))
