import pytest

from tests.toy import HOSTILE, as_tsv, toy_text

STUDY = f"""
title = "{HOSTILE}"
baselines = "shuffle"

[settings]
dim = 4
epochs = 1
sample = 0

[corpora.toy]
files = "pairs.tsv"
langs = "en,de"
pretokenized = true

[tunings.window]
choose = {{ window = [1, 3] }}
task = "dictionary"
data = "dev.en-de.txt"

[[methods]]
method = "shuffle"

[[methods]]
method = "bicin"
aligner = "fast-align"
direction = ["forward", "reverse"]
tune = "window"

[[tasks]]
name = "words_&_{HOSTILE}"
task = "dictionary"
data = "test.en-de.txt"
"""
CLAIM = f"""
[[claims]]
text = "Perfect."
subject = {{ methods = "shuffle", tasks = "words_&_{HOSTILE}" }}
other = 1.0
[[published]]
tasks = "words_&_{HOSTILE}"
rows = {{ shuffle = 0.123 }}
"""


@pytest.fixture
def study(write):
    """Writes a study file, with changes, beside its data."""
    write("pairs.tsv", as_tsv(toy_text()))
    for name, numbers in (("dev", range(20)), ("test", range(20, 60))):
        write(f"{name}.en-de.txt", "".join(f"e{n} d{n}\n" for n in numbers))
    return lambda old="", new="", more="": write("study.toml", (STUDY + more).replace(old, new))
