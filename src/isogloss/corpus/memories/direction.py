"""Which way round a catalogue is, by the languages that it names."""

from isogloss.core.errors import IsoglossError
from isogloss.text.files import InputFile
from isogloss.text.languages import UNNAMED, base_language, matching_codes


def is_reversed(
    file: InputFile, source: str | None, target: str | None, langs: tuple[str, str]
) -> bool:
    """Whether the file's source is the second of `langs`. Either language may be unnamed."""
    if langs == UNNAMED:
        return False
    if source and target and (codes := matching_codes([source, target], langs)):
        return codes[0] != source
    for order in (langs, langs[::-1]):
        named = zip((source, target), order, strict=True)
        if all(not code or base_language(code) == base_language(lang) for code, lang in named):
            return order != langs
    stated = f"from {source} " * bool(source) + f"into {target}" * bool(target)
    raise IsoglossError(f"{file} translates {stated.strip()}, but --langs is {','.join(langs)}")
