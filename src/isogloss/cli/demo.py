"""isogloss demo"""

import shlex

import click

from isogloss.cli.console import progress_display

_WORDS = {
    "en": ("computer", "river", "teacher", "beautiful", "eat", "tomorrow"),
    "zh": ("電腦", "音乐", "朋友", "医生", "下雨", "便宜"),
}


@click.command()
@click.option(
    "-o", "--output", default="isogloss-demo", show_default=True, help="Folder for the model."
)
def demo(output: str) -> None:
    """Train on real English and Chinese sentences, and show translations."""
    from isogloss.api.demo import CREDIT, train_demo

    with progress_display() as progress:
        space = train_demo(output, progress)
    for lang, words in _WORDS.items():
        click.echo(f"\nFrom {lang}:")
        for word in words:
            best = space.translate(word, source=lang, k=4)
            click.echo(f"  {word}: " + ", ".join(f"{t.word} {t.score:.2f}" for t in best))
    model = shlex.quote(output)
    click.echo(
        f"\n{CREDIT}\n\nTry next:\n"
        f"  isogloss translate {model} dog 咖啡 -k 5\n"
        f"  isogloss translate {model} Monday --from en --to en\n"
        f"  isogloss export {model} -o vectors\n"
        "  isogloss train YOUR-PAIRS.tsv --langs en,de -o my-model"
    )
