"""Fills the templates of the two pages. All that is put into them is escaped."""

from pathlib import Path
from typing import Any

import jinja2

from isogloss.core.atomic import replacing
from isogloss.core.version import __version__


def write_page(template: str, path: Path, **values: Any) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("isogloss.pictures", "pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    text = environment.get_template(template).render(version=__version__, **values)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")
