"""Which of a memory's languages and regional variants stand for the two that were asked for."""

from collections.abc import Collection, Iterable, Iterator
from itertools import product

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.corpus.pairs import ParallelSource, Row, Segment
from isogloss.formats.files import InputFile
from isogloss.text.languages import UNNAMED, are_rival_variants, normal_code, serving_codes

Codes = tuple[str | None, str | None]
"""Of a source and its target. A catalogue may leave either unnamed."""


def chosen_code(file: InputFile, codes: Iterable[str], lang: str) -> str | None:
    serving = serving_codes(codes, lang)
    if len(serving) > 1:
        raise IsoglossError(
            f"{file} has {listed(serving)}; name one of them with {option('langs', ...)}, not "
            f"{lang}"
        )
    return normal_code(serving[0]) if serving else None


def directions(
    file: InputFile, stated: Collection[Codes], langs: tuple[str, str]
) -> dict[Codes, bool]:
    """For each `stated` direction that serves, whether its source is the second language."""
    if langs == UNNAMED:
        if len({tuple(normal_code(own or "") for own in codes) for codes in stated}) > 1:
            raise IsoglossError(
                f"{file} has {_described(stated)}; name two with {option('langs', ...)}"
            )
        return dict.fromkeys(stated, False)
    named = [own for codes in stated for own in codes if own]
    wanted = [chosen_code(file, named, lang) for lang in langs]
    found = {}
    for codes, is_reversed in product(stated, (True, False)):
        order = wanted[::-1] if is_reversed else wanted
        if all(not own or normal_code(own) == code for own, code in zip(codes, order, strict=True)):
            found[codes] = is_reversed
    if stated and not found:
        raise IsoglossError(
            f"{file} translates {_described(stated)}, but {option('langs')} is {','.join(langs)}"
        )
    return found


def _described(stated: Iterable[Codes]) -> str:
    return listed(
        (f"from {source} " * bool(source) + f"into {target}" * bool(target)).strip()
        for source, target in stated
    )


def warning_of_variants(source: ParallelSource, seen: dict[str, dict[str, str]]) -> Iterator[Row]:
    """The same rows. `seen` holds each language's variants so far, and a file of each."""
    checked = set()
    for row in source.rows:
        if isinstance(row, Segment) and (codes := row.origin.codes) not in checked:
            checked.add(codes)
            for lang, code in zip(source.langs, codes, strict=True):
                known = seen.setdefault(lang, {lang: option("langs")})
                rivals = [own for own in known if code and are_rival_variants(code, own)]
                if rivals and code not in known and source.langs != UNNAMED:
                    log.warning(
                        "%s has %s where %s has %s; both are read as %s",
                        *(row.origin.file, code, known[rivals[0]], rivals[0], lang),
                    )
                known.setdefault(code or lang, row.origin.file)
        yield row
