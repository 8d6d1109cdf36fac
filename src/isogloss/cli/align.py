"""isogloss align and project"""

import sys
from typing import Any

import click

import isogloss
from isogloss.aligners.catalogue import ALIGNERS, DEFAULT_ALIGNER
from isogloss.aligners.settings import DEFAULT_DIRECTION, DIRECTIONS, GROUPS, POSSIBLE
from isogloss.cli.completion import Suggested
from isogloss.cli.console import echo_json, progress_display
from isogloss.cli.options import json_option, langs_option, listing, settings_options
from isogloss.core.settings import RunSettings, TrainingRunSettings
from isogloss.corpus.settings import CorpusSettings
from isogloss.projection.settings import ProjectSettings


def aligner_options(command: Any) -> Any:
    for name, metavar, about in (
        ("--encoder", "NAME|DIR", "A multilingual encoder, from Hugging Face or a folder."),
        ("--dictionary", "FILE", "Learn from these known word pairs as well."),
        ("--load", "DIR", "Use a saved aligner, and train nothing."),
    ):
        command = click.option(name, metavar=metavar, help=about)(command)
    return command


@click.command(epilog=listing("Aligners", ALIGNERS))
@click.argument("corpus", nargs=-1, required=True)
@langs_option
@click.option(
    "--aligner",
    type=Suggested(ALIGNERS),
    metavar="NAME",
    help=f"Listed below.  [default: {DEFAULT_ALIGNER}]",
)
@click.option(
    "--direction",
    type=Suggested((GROUPS, *DIRECTIONS, POSSIBLE)),
    metavar="NAME",
    help=f"One of {', '.join((GROUPS, *DIRECTIONS, POSSIBLE))}.  "
    f"[default: {GROUPS} for {DEFAULT_ALIGNER}, else {DEFAULT_DIRECTION}]",
)
@click.option("--save", metavar="DIR", help="Keep the trained aligner in this folder.")
@aligner_options
@click.option(
    "--tokens", is_flag=True, help="Print both sides' tokens before the links, with tabs."
)
@click.option("--probabilities", is_flag=True, help="Print each link as i-j:probability.")
@click.option(
    "--table",
    metavar="FILE",
    help="Write the translation table: first, second, p(second|first), p(first|second).",
)
@json_option
@settings_options(CorpusSettings, *ALIGNERS.settings(), TrainingRunSettings)
def align(
    corpus: tuple[str, ...], tokens: bool, probabilities: bool, as_json: bool, **options: Any
) -> None:
    """Print each line's word links as i-j, first language first."""
    with progress_display() as progress:
        alignment = isogloss.align(corpus, progress=progress, **options)
    if as_json:
        for pair in alignment:
            echo_json(_record(pair))
        return
    detailed = (_line(pair, tokens, probabilities) for pair in alignment)
    lines = detailed if tokens or probabilities else alignment.pharaoh()
    sys.stdout.writelines(f"{line}\n" for line in lines)


def _record(pair: "isogloss.AlignedPair") -> dict[str, Any]:
    sides = [side + end for end in ("", "_text", "_offsets") for side in ("first", "second")]
    probabilities = [round(chance, 4) for chance in pair.probabilities]
    return {name: getattr(pair, name) for name in (*sides, "links")} | {
        "probabilities": probabilities
    }


def _line(pair: "isogloss.AlignedPair", tokens: bool, probabilities: bool) -> str:
    links = [f"{i}-{j}" for i, j in pair.links]
    if probabilities:
        links = list(map("{}:{:.3f}".format, links, pair.probabilities))
    columns = [pair.first, pair.second, links] if tokens else [links]
    return "\t".join(map(" ".join, columns))


@click.command()
@click.argument("source")
@click.argument("target", required=False)
@click.option("--langs", required=True, metavar="A,B", help="The two languages, such as en,de.")
@click.option("--corpus", multiple=True, help="More parallel text to learn from; may be repeated.")
@aligner_options
@click.option("-o", "--output", metavar="FILE", help="Write the result here.")
@settings_options(ProjectSettings, RunSettings)
def project(
    source: str, target: str | None, corpus: tuple[str, ...], output: str | None, **options: Any
) -> None:
    """Carry labels or inline tags into a translation.

    SOURCE is CoNLL with tags, JSON Lines with spans, or a marked-up segment on each line, and
    TARGET is its translation. A TMX or XLIFF file holds both, and needs no TARGET.
    """
    with progress_display() as progress:
        isogloss.project(
            source,
            target,
            corpus=corpus or None,
            output=output or sys.stdout,
            progress=progress,
            **options,
        )
