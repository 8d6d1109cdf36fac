"""isogloss demo"""

import shlex

import click

import isogloss
from isogloss.cli.console import progress_display

_CREDIT = "Sentences by the contributors of Tatoeba (tatoeba.org), CC BY 2.0."
_WORDS = {
    "en": ("computer", "river", "teacher", "beautiful", "eat", "tomorrow"),
    "zh": ("电脑", "音乐", "朋友", "医生", "下雨", "便宜"),
}


@click.command()
@click.option(
    "-o", "--output", default="isogloss-demo", show_default=True, help="Folder for the model."
)
def demo(output: str) -> None:
    """Train on real English and Chinese sentences, and show translations."""

    with progress_display() as progress:
        space = isogloss.demo(output=output, progress=progress)
    for lang, words in _WORDS.items():
        click.echo(f"\nFrom {lang}:")
        for word in words:
            best = space.translate(word, source=lang, k=4)
            click.echo(f"  {word}: " + ", ".join(f"{t.word} {t.score:.2f}" for t in best))
    model = shlex.quote(output)
    click.echo(
        f"\n{_CREDIT}\n\nTry next:\n"
        f"  isogloss translate {model} dog 咖啡 -k 5\n"
        f"  isogloss translate {model} Monday --from en --to en\n"
        f"  isogloss export {model} -o vectors\n"
        "  isogloss train YOUR-PAIRS.tsv --langs en,de -o my-model"
    )
