"""Placeholders that a program could not fill as it fills the source's."""

from isogloss.checking.rules import Fault, TextPair
from isogloss.text.markup import without_addresses
from isogloss.text.offsets import Span
from isogloss.text.placeholders import MAY_HAVE_PLACEHOLDER, unmatched_placeholders

CHANCE = 0.9


def find(pair: TextPair) -> Fault | None:
    first, second, langs, origin = pair[:4]
    other_source = origin.other_source if origin else ""
    if not MAY_HAVE_PLACEHOLDER.search(first + second + other_source):
        return None
    order = -1 if origin and origin.is_reversed else 1
    (source, source_lang), (target, target_lang) = ((first, langs[0]), (second, langs[1]))[::order]
    flags, is_for_one = (origin.flags, origin.is_for_one_number) if origin else ((), False)

    def compare(text: str) -> list[list[Span]]:
        texts = without_addresses(text), without_addresses(target)
        sides = unmatched_placeholders(
            *texts, (source_lang, target_lang), flags, is_for_one_number=is_for_one
        )
        return [[found[:2] for found in side] for side in sides]

    lacking, extra = compare(source)
    is_faulty = bool(lacking or extra)
    # A program gives the plural's arguments to every form, so a singular may or must use them.
    if other_source and is_faulty:
        is_faulty = any(compare(other_source)) or (bool(lacking) and not is_for_one)
    elif other_source and not is_for_one:
        is_faulty = bool(compare(other_source)[0])
    return Fault(CHANCE, lacking, extra).in_order(order) if is_faulty else None
