"""A program that uses only what a87daaa offered. `format-1/program.json` is its output there.

To record it again, install that release and run `python tests/released/program.py FIXTURE_FOLDER`.
"""

import dataclasses
import inspect
import json
import shutil
import sys
import tempfile
from pathlib import Path

from click.testing import CliRunner

import isogloss
from isogloss.cli.main import commands

NEW_PAIR = "My teacher likes foxes.", "我的老師喜歡狐狸。"
SCRIPTS = {
    "sw": "ng’ombe na ng'ombe",
    "fi": "EU:n laki",
    "he": 'דו"ח ג׳ירפה',
    "el": "ΔΡΟΜΟΣ δρόμος",
    "fa": "كتاب کتاب",
    "ar": "أو او",
    "fr": "l'eau İstanbul",
}


def flags(command=commands, name=""):
    """Each command's flags, and the number of its arguments."""
    options = [flag for own in command.params for flag in (*own.opts, *own.secondary_opts)]
    arguments = [own.nargs for own in command.params if own.param_type_name == "argument"]
    found = {name: {"flags": [own for own in options if own[0] == "-"], "arguments": arguments}}
    for word, subcommand in getattr(command, "commands", {}).items():
        found |= flags(subcommand, f"{name} {word}".strip())
    return found


def signatures():
    """The parameters of each public function, class and method."""
    found = {}
    for name in isogloss.__all__:
        own = getattr(isogloss, name)
        members = (
            {key: value for key, value in vars(own).items() if key[0] != "_"}
            if inspect.isclass(own)
            else {}
        )
        for key, value in {"": own, **members}.items():
            is_read = inspect.isfunction(value) or dataclasses.is_dataclass(value)
            parameters = inspect.signature(value).parameters.values() if is_read else ()
            found[f"{name}.{key}".rstrip(".")] = [
                [each.name, each.kind.name] for each in parameters if each.kind != each.VAR_KEYWORD
            ]
    return found


def printed(*arguments, stdin=None):
    result = CliRunner().invoke(commands, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def rounded(value):
    if dataclasses.is_dataclass(value):
        return rounded(dataclasses.astuple(value))
    if isinstance(value, dict):
        return {key: rounded(own) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return list(map(rounded, value))
    return round(value, 5) if isinstance(value, float) else value


def answers(folder, scratch):
    model, space = folder / "model", isogloss.load(folder / "model")
    words, scripts = folder / "words.en-zh.txt", isogloss.load(folder / "imported")
    inverted, texts = isogloss.load(folder / "inverted"), "My teacher's tea.\nFoxes drink water.\n"
    study = shutil.copytree(folder / "study", scratch / "study")
    cells = isogloss.run_study(folder / "study.toml", output=study, threads=1)
    score = isogloss.evaluate("dictionary", space, words, rank="csls", guess=True)
    german = [{"concept": "tea", "lang": "de", "text": "Tee Tee grün"}]
    return rounded(
        {
            "translate": [
                space.translate(word, k=3, examples=True) for word in ("Teacher", "foxes")
            ],
            "dictionary": isogloss.dictionary(model, terms=["green tea", "river"], k=2),
            "vectorizer": isogloss.TextVectorizer(model, lang="zh").transform(["綠茶"]).tolist(),
            "evaluate": [score.score, score.figures, score.coverage, score.interval],
            "aligners": {
                own.name: list(isogloss.align([NEW_PAIR], load=own))
                for own in sorted(folder.glob("aligner*"))
            },
            "concepts": isogloss.concepts(inverted, "tea", k=2),
            "fold_in": isogloss.fold_in(inverted, german, min_count=1)["de"]["Tee"].tolist(),
            "scripts": {
                lang: scripts.encode([own], lang).tolist() for lang, own in SCRIPTS.items()
            },
            "study": [(cell["row"], cell["score"], cell["seconds"]) for cell in cells],
            "info": json.loads(printed("info", model, "--json")),
            "commands": [
                printed(*arguments, stdin=texts).split()
                for arguments in (
                    ("dictionary", model, "-k", 1, "--counts"),
                    ("translate", model, "river", "老师", "-k", 2),
                    ("analogy", model, "tea", "茶", "teacher", "-k", 2),
                    ("search", "query", model, folder / "index", "teacher"),
                    ("classify", "apply", model, folder / "classifier", "--to", "en"),
                    ("tag", "apply", model, folder / "tagger", "en=-"),
                    ("parse", "apply", model, folder / "parser", "--to", "en"),
                )
            ],
        }
    )


if __name__ == "__main__":
    fixture = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as temporary:
        record = {"flags": flags(), "signatures": signatures()}
        record["answers"] = answers(fixture, Path(temporary))
    (fixture / "program.json").write_text(json.dumps(record, ensure_ascii=False) + "\n", "utf-8")
