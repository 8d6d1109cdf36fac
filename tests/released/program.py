"""A program that uses only what a87daaa offered. `format-1/program.json` is its output there.

To record it again, install that release and run `python -m tests.released.program`.
Confidences and search scores may improve from release to release, so it leaves them out.
"""

import dataclasses
import inspect
import json
import re
import shutil
import tempfile
from pathlib import Path

from click.testing import CliRunner

import isogloss
from isogloss.cli.main import commands

FIXTURES = Path(__file__).parents[1] / "fixtures"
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
    """List each command's flags, and the number of its arguments."""
    options = [flag for param in command.params for flag in (*param.opts, *param.secondary_opts)]
    arguments = [param.nargs for param in command.params if param.param_type_name == "argument"]
    found = {name: {"flags": [flag for flag in options if flag[0] == "-"], "arguments": arguments}}
    for word, subcommand in getattr(command, "commands", {}).items():
        found |= flags(subcommand, f"{name} {word}".strip())
    return found


def signatures():
    """List the parameters of each public function, class and method."""
    found = {}
    for name in isogloss.__all__:
        members = {"": (public := getattr(isogloss, name))}
        if inspect.isclass(public):
            members |= {key: value for key, value in vars(public).items() if key[0] != "_"}
        for key, value in members.items():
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
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(rounded, value))
    return round(value, 5) if isinstance(value, float) else value


def best_translation(space, term):
    (best,) = space.translate(term, k=1, examples=True)
    return best.word, best.guessed, best.links, best.source_count, best.target_count, best.examples


def without_scores(text):
    return re.sub(r"\d\.\d+", "SCORE", text)


def record(folder, answers):
    """Write what the installed release offers, and what it answers."""
    with tempfile.TemporaryDirectory() as scratch:
        found = answers(folder, Path(scratch))
    recorded = {"flags": flags(), "signatures": signatures(), "answers": found}
    (folder / "program.json").write_text(json.dumps(recorded, ensure_ascii=False) + "\n", "utf-8")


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
                best_translation(space, term) for term in ("Teacher", "老师", "green tea", "foxes")
            ],
            "cosine": space.translate("river", rank="cosine")[0].score,
            "fingerprint": space.fingerprint,
            "dictionary": {
                term: translations[0].word
                for term, translations in isogloss.dictionary(model, terms=["tea", "river"]).items()
            },
            "vectorizer": isogloss.TextVectorizer(model, lang="zh").transform(["綠茶"]).tolist(),
            "evaluate": [score.score, score.figures, score.coverage, score.interval],
            "aligners": {
                path.name: list(isogloss.align([NEW_PAIR], load=path))
                for path in sorted(folder.glob("aligner*"))
            },
            "concepts": isogloss.concepts(inverted, "tea", k=2),
            "fold_in": isogloss.fold_in(inverted, german, min_count=1)["de"]["Tee"].tolist(),
            "scripts": {
                lang: scripts.encode([text], lang).tolist() for lang, text in SCRIPTS.items()
            },
            "study": [(cell["row"], cell["score"], cell["seconds"]) for cell in cells],
            "info": json.loads(printed("info", model, "--json")),
            "lookups": [
                without_scores(printed(*arguments)).split()
                for arguments in (
                    ("translate", model, "river", "老师", "-k", 1, "--counts"),
                    ("search", "query", model, folder / "index", "teacher"),
                )
            ],
            "commands": [
                printed(*arguments, stdin=texts).split()
                for arguments in (
                    ("analogy", model, "tea", "茶", "teacher", "-k", 2),
                    ("classify", "apply", model, folder / "classifier", "--to", "en"),
                    ("tag", "apply", model, folder / "tagger", "en=-"),
                    ("parse", "apply", model, folder / "parser", "--to", "en"),
                )
            ],
        }
    )


if __name__ == "__main__":
    record(FIXTURES / "format-1", answers)
