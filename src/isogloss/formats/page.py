"""Fills a template in the `pages` of a package. All that is put into it is escaped.

The `pages` of this package hold what every page shares: `base.html`, `controls.css` and `dom.js`.
"""

import base64
import gzip
import json
from typing import Any

import jinja2

from isogloss.core.version import __version__
from isogloss.formats.output import Output, writing


def render_page(package: str, template: str, **values: Any) -> str:
    loaders = [jinja2.PackageLoader(name, "pages") for name in (package, "isogloss.formats")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    return environment.get_template(template).render(version=__version__, **values)


def write_page(package: str, template: str, output: Output, **values: Any) -> None:
    text = render_page(package, template, **values)
    with writing(output) as file:
        file.write(text)


def pack(data: object) -> str:
    """Write data as compressed JSON in Base64, which `unpack` in dom.js reads."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(errors="replace"), 6, mtime=0)).decode()
