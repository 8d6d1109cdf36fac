"""Writes a glossary in another format, and says what that format cannot hold."""

from collections import Counter

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_entries import (
    LIST_SEPARATOR,
    REJECTED,
    key_of_term,
    meaning_of_status,
)
from isogloss.formats.output import Output, ending_of
from isogloss.formats.tbx.writing import is_exported
from isogloss.formats.units import describe_losses
from isogloss.terminology.glossaries.files import (
    ENDINGS,
    LoadedGlossary,
    can_rewrite,
    output_format,
    read_glossary,
    save_glossary,
)


def convert_glossary(
    source: InputFile,
    output: Output,
    langs: tuple[str, str] | None,
    *,
    approved: bool = False,
    form: str | None = None,
) -> tuple[int, list[str]]:
    """Convert a glossary. Return the number of entries written, and what had to be left out.

    With `approved`, only those entries are taken that a reviewer approved, admitted or forbade.
    """
    if not form and ending_of(output) not in ("", *ENDINGS):
        raise IsoglossError(
            f"{source} is a glossary; end the output's name with .{', .'.join(ENDINGS)}"
        )
    new_format, file = output_format(output, form), read_glossary(source, langs)
    is_tbx, losses = new_format.startswith("tbx"), Counter[str]()
    unjudged = set()
    for part in (file.terms, file.names):
        for index, entry in enumerate(part.entries):
            if approved and meaning_of_status(entry.status) in ("", REJECTED):
                part.replaced[index] = None
                unjudged.add("" if entry.is_rejected else key_of_term(entry.term))
            elif is_tbx and not is_exported(entry):
                part.replaced[index] = None
                losses["rejected entries" if entry.is_rejected else "entries with no term"] += 1
    terms, names = file.terms.revised(), file.names.revised()
    if approved and not terms:
        raise IsoglossError(
            f"no entry of {source} has the status approved; leave {option('approved')} out"
        )
    # An entry that awaits review must not pass for one that was deleted.
    file.offered = [key for key in file.offered if key not in unjudged]
    if can_rewrite(file, output, form):
        file.write(output)
    else:
        glossary = LoadedGlossary(terms, file.langs, names, file.offered)
        losses += Counter(file.unread()) + _losses_in(new_format, glossary)
        if new_format in ("csv", "tsv"):
            losses["records of deleted terms"] = len(file.deleted_keys())
        save_glossary(glossary, output, new_format)
    return len(terms), describe_losses(losses)


def _losses_in(form: str, glossary: LoadedGlossary) -> Counter[str]:
    losses = Counter[str]()
    if form != "xlsx":
        losses["names that are left untranslated"] = len(glossary.names)
    for entry in glossary:
        terms = entry.sources + entry.targets
        if form.startswith("tbx"):
            losses["rejected terms"] += sum(term.status == REJECTED for term in terms)
            continue
        further = entry.sources[1:] + entry.targets[1:]
        losses["synonyms with ; or | in them"] += sum(
            bool(LIST_SEPARATOR.search(term.text)) for term in further
        )
        losses["counts of source terms"] += any(term.count for term in entry.sources)
        if form == "tsv":
            texts = "".join((entry.note, *entry.example, *entry.extra.values()))
            losses["line breaks and tabs"] += "\n" in texts or "\t" in texts
    return losses
