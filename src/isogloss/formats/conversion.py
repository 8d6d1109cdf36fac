"""Writes a translation memory in another format, and counts what that format cannot hold."""

from collections.abc import Sequence

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.formats import memory_tables
from isogloss.formats.files import InputFile
from isogloss.formats.memories import CATALOGUES, MEMORY_FORMATS, memory_format
from isogloss.formats.output import Output, ending_of
from isogloss.formats.tables import TableData
from isogloss.formats.units import (
    NOT_FOR_TRANSLATION,
    OTHER_LANGUAGES,
    OTHER_TRANSLATIONS,
    UNTRANSLATED_STATES,
    Losses,
    Unit,
    as_string,
    describe_losses,
    is_blank,
)
from isogloss.formats.xml_tree import xml_safe
from isogloss.text.languages import UNNAMED, base_language, language_pair

_GETTEXT_SOURCE = "en"
_NOT_APPROVED = "units that are not approved"


def convert_memory(
    source: InputFile | TableData,
    output: Output,
    langs: tuple[str, str] | None,
    columns: str | None,
    *,
    approved: bool,
) -> tuple[int, list[str]]:
    """Return how many units were written, and a phrase for each kind of thing that was not."""
    losses, ending = Losses(), f".{ending_of(output)}"
    source_format = MEMORY_FORMATS.get(source.ending) if isinstance(source, InputFile) else None
    output_format = MEMORY_FORMATS.get(ending)
    if isinstance(source, InputFile) and source_format:
        units = list(memory_format(source.ending).read_units(source, langs or UNNAMED, losses))
        if source_format == output_format and _is_wholly_read(units, losses, langs):
            return _copy(source, units, output, approved=approved)
    else:
        units = list(memory_tables.read_units(source, langs, columns, losses))
    codes = _choose_codes(source, units, langs)
    # In a table that has states, a row without one has not been looked at.
    needs_state = not source_format and any(unit.state for unit in units)
    written = []
    for unit in units:
        unit = unit.turned_round() if langs and unit.is_reversed else unit
        if approved and (not _is_finished(unit) or (needs_state and not unit.state)):
            losses[_NOT_APPROVED] += 1
        elif cause := _why_unwritable(unit, output_format):
            losses[cause] += 1
        else:
            written.append(unit)
    if not written:
        causes = "; ".join(describe_losses(losses)) or "there are no units"
        raise IsoglossError(f"nothing is left to write to {output}: {causes}")
    if output_format in ("tmx", "xliff"):
        for text in (as_string([*unit.source, *unit.target]) for unit in written):
            losses["units with control characters, which were replaced"] += xml_safe(text) != text
    writer = memory_format(ending) if output_format else memory_tables
    writer.write_units(written, codes, output, losses)
    return len(written), describe_losses(losses)


def _is_wholly_read(units: Sequence[Unit], losses: Losses, langs: tuple[str, str] | None) -> bool:
    """Tell whether the file has only the languages that were asked for, and in their order."""
    return not losses[OTHER_TRANSLATIONS] and not any(
        unit.skip_reason == OTHER_LANGUAGES or (langs and unit.is_reversed) for unit in units
    )


def _is_finished(unit: Unit) -> bool:
    return not unit.is_draft and not is_blank(unit.target)


def _copy(
    file: InputFile, units: Sequence[Unit], output: Output, *, approved: bool
) -> tuple[int, list[str]]:
    """Copy a file within its format, which loses nothing. A unit is never split."""
    dropped = {unit.number for unit in units if approved and not _is_finished(unit)}
    memory_format(file.ending).copy_units(file, lambda number: number not in dropped, output)
    count = sum(unit.number not in dropped for unit in units)
    return count, describe_losses(Losses({_NOT_APPROVED: len(units) - count}))


def _choose_codes(
    source: object, units: Sequence[Unit], langs: tuple[str, str] | None
) -> tuple[str, str]:
    """Name the languages of the new file: as the old one does, unless `langs` says more."""
    unit = next((unit for unit in units if not unit.skip_reason), None)
    if unit is None:
        return langs or UNNAMED
    if langs:
        codes = unit.codes[::-1] if unit.is_reversed else unit.codes
        first, second = (more_exact(code, lang) for code, lang in zip(codes, langs, strict=True))
        return first, second
    first, second = (code or "" for code in unit.codes)
    is_catalogue = isinstance(source, InputFile) and source.ending in CATALOGUES
    if is_catalogue and not first and second and second.lower() != _GETTEXT_SOURCE:
        advice = f"if it is not, give {option('langs', ...)}"
        log.info("%s is taken to be a translation from English; %s", source, advice)
        first = _GETTEXT_SOURCE
    if not (first and second):
        raise IsoglossError(f"{source} does not name both languages; give {option('langs', ...)}")
    return language_pair([first, second])


def more_exact(code: str | None, lang: str) -> str:
    return code if code and base_language(code) == lang.lower() else lang


def _why_unwritable(unit: Unit, output_format: str | None) -> str:
    if unit.skip_reason in (OTHER_LANGUAGES, NOT_FOR_TRANSLATION):
        return f"units {unit.skip_reason}"
    if is_blank(unit.source) and (output_format or is_blank(unit.target)):
        return "units without a source"
    # A memory offers every unit that it holds.
    if output_format == "tmx" and (is_blank(unit.target) or unit.state in UNTRANSLATED_STATES):
        return "units without a translation"
    if output_format == "tmx" and unit.state.lower().startswith("rejected"):
        return "rejected units"
    return ""
