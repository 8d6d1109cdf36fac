"""Equations in MathML and in Office's markup, written on one line: `(a+b)/2`, `√x`, `x²`."""

import unicodedata

from isogloss.formats.documents.blocks import UNREADABLE
from isogloss.formats.documents.scripts import grouped, lowered, raised
from isogloss.formats.xml_tree import Element, local_name

# Function application, and the invisible times, comma and plus.
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065)) | {0x2061: " "}
_MATHML_UNSEEN = "annotation", "annotation-xml", "mphantom", "mprescripts", "none"
# Office's defaults, for an element that does not name its character.
_INTEGRAL = "∫"
_CIRCUMFLEX = "\u0302"
_OVERLINE = "\u0305"


def equation_text(equation: Element) -> str:
    """Write a `math`, `oMath` or `oMathPara` element."""
    text = _mathml(equation) if _name(equation) == "math" else _office(equation)
    return " ".join(text.translate(_INVISIBLE_OPERATORS).split()) or UNREADABLE


def _name(element: Element) -> str:
    """An HTML parser leaves the prefix in the name."""
    return local_name(element).rpartition(":")[2]


def _fraction(numerator: str, denominator: str) -> str:
    return f"{grouped(numerator)}/{grouped(denominator)}"


def _root(radicand: str, degree: str = "") -> str:
    return f"{raised(degree)}√{grouped(radicand)}"


def _mathml(element: Element) -> str:
    name = _name(element)
    if not name or name in _MATHML_UNSEEN:
        return ""
    parts = [_mathml(child) for child in element.iterchildren("{*}*")]
    first, second, third, *_ = *parts, "", "", ""
    match name:
        case "mfrac":
            return _fraction(first, second)
        case "msqrt":
            return _root("".join(parts))
        case "mroot":
            return _root(first, second)
        case "msup" | "mover":
            return first + raised(second)
        case "msub" | "munder":
            return first + lowered(second)
        case "msubsup" | "munderover":
            return first + lowered(second) + raised(third)
        case "mmultiscripts":
            scripts = enumerate(parts[1:])
            return first + " ".join(
                raised(part) if at % 2 else lowered(part) for at, part in scripts
            )
        case "mfenced":
            inside = (element.get("separators", ",")[:1]).join(parts)
            return element.get("open", "(") + inside + element.get("close", ")")
        case "mtable":
            return "; ".join(parts)
        case "mtr" | "mspace":
            return " ".join(parts) + " "
        case "mtext":
            return "".join(element.itertext())
    return (element.text or "").strip() + "".join(parts)


def _office(element: Element) -> str:
    name = _name(element)
    if name == "t":
        # PowerPoint writes an italic x as a character of its own.
        letters = element.text or ""
        return "".join(unicodedata.normalize("NFKC", c) if c > "\uffff" else c for c in letters)
    if name in ("", "del", "moveFrom") or name.endswith("Pr"):
        return ""
    parts = [(_name(child), _office(child)) for child in element]
    named = dict.fromkeys(("e", "num", "den", "deg", "sub", "sup", "lim", "fName"), "") | dict(
        parts
    )
    base, scripts = named["e"], lowered(named["sub"]) + raised(named["sup"])
    items = [text for child, text in parts if child in ("e", "mr", "oMath")]
    match name:
        case "f":
            return _fraction(named["num"], named["den"])
        case "rad":
            return _root(base, named["deg"])
        case "sSub" | "sSup" | "sSubSup":
            return base + scripts
        case "sPre":
            return scripts + base
        case "limLow":
            return base + lowered(named["lim"])
        case "limUpp":
            return base + raised(named["lim"])
        case "nary":
            return f"{_character(element, 'chr', _INTEGRAL)}{scripts} {base}"
        case "acc" | "bar":
            return base + _character(element, "chr", _CIRCUMFLEX if name == "acc" else _OVERLINE)
        case "func":
            return f"{named['fName']} {base}"
        case "d":
            inside = _character(element, "sepChr", "|").join(items)
            return _character(element, "begChr", "(") + inside + _character(element, "endChr", ")")
        case "m" | "eqArr" | "oMathPara":
            return "; ".join(items)
        case "mr":
            return " ".join(items)
    return "".join(text for _, text in parts)


def _character(element: Element, setting: str, default: str) -> str:
    found = element.find(f"{{*}}{_name(element)}Pr/{{*}}{setting}")
    return default if found is None else "".join(found.values())
