import pytest


@pytest.fixture
def files(tmp_path):
    """Writes each list of lines to a file of that name."""

    def write_files(texts):
        for name, lines in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
        return [tmp_path / name for name in texts]

    return write_files
