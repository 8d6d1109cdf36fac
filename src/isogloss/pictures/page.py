"""Fills a template in the `pages` of a package. All that is put into it is escaped."""

from typing import Any

import jinja2

from isogloss.core.version import __version__
from isogloss.formats.output import Output, writing


def write_page(package: str, template: str, output: Output, **values: Any) -> None:
    loaders = [jinja2.PackageLoader(name, "pages") for name in (package, "isogloss.pictures")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    text = environment.get_template(template).render(version=__version__, **values)
    with writing(output) as file:
        file.write(text)
