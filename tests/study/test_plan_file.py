import pytest

from isogloss import IsoglossError, run_study
from tests.study.conftest import CLAIM


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("direction =", "directon =", r"methods\[2\].directon: unknown key; .* is 'direction'"),
        ("method =", "metod =", r"methods\[1\].metod: unknown key; .* is 'method'"),
        ("[[tasks]]", "[[task]]", r"task: unknown key; .* is 'tasks'"),
        ('"bicin"', '"bicim"', r"methods\[2\].method: unknown name 'bicim'; .* is 'bicin'"),
        ('"reverse"', '"revers"', r"methods\[2\].direction: .* did you mean 'reverse'"),
        ("dim = 4", "dim = 0", "settings.dim: dim must be at least 1"),
        ("window = [", "windw = [", r"tunings.window.choose.windw: .* is 'window'"),
        ('"dev.en', '"test.en', "tunings.window.data: this is the test set of"),
        ('"pairs.tsv"', '"$DATA/a"', "corpora.toy.files: unknown variable 'DATA'"),
        ('"pairs.tsv"', "7", "corpora.toy.files: must be text"),
        ("[[tasks]]", '[[tasks]]\neach = "l"', r"tasks\[1\].each: unknown name 'l'; none is"),
        ("[settings]", "[settings", "is not TOML"),
        ('s = "shuffle", t', 's = "shufle", t', r"claims\[1\].subject.methods: .* is 'shuffle'"),
        ("other = 1.0", "other = 1", r"claims\[1\].other: must be a number with a decimal"),
        ("= 0.123", "= [0.1, 0.2]", r"published\[1\].rows.shuffle: give 1 figures"),
    ],
)
def test_a_fault_in_the_file_is_named_before_any_work(study, tmp_path, old, new, message):
    with pytest.raises(IsoglossError, match=message):
        run_study(study(old, new, CLAIM), output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_folder_of_other_files_is_refused(study, tmp_path):
    with pytest.raises(IsoglossError, match="is not empty and holds no study"):
        run_study(study(), output=tmp_path)
