"""What all plots share: the format by name, the colours, and fonts for any script."""

import functools
import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError, import_extra
from isogloss.core.settings import StrPath
from isogloss.store.atomic import replacing

# Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"
LINE_COLOUR = "#999999"
FORMATS = ".svg", ".png"

_USUAL_FONT = "DejaVu Sans"
_STYLE = {
    "text.parse_math": False,
    "svg.hashsalt": "isogloss",
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def check_picture_path(path: StrPath | None) -> None:
    if path is not None and Path(path).suffix.lower() not in FORMATS:
        raise IsoglossError(f"cannot write {path}: name the picture {' or '.join(FORMATS)}")


@contextmanager
def canvas(
    path: StrPath | None, size: tuple[float, float], texts: Iterable[str | None]
) -> Iterator[Any]:
    """Open a figure of this size in inches, with fonts for `texts`, and save it to any `path`."""
    matplotlib = import_extra("matplotlib", "plot")
    check_picture_path(path)
    families, lacking = _find_fonts(set(filter(str.isprintable, "".join(filter(None, texts)))))
    if lacking and path and Path(path).suffix.lower() == ".png":
        raise IsoglossError(
            f"no installed font has {min(lacking)!r}; install one, such as Noto (for Chinese on "
            "Debian, fonts-noto-cjk), or write .svg, which can leave its text to the viewer"
        )
    # With the fonts at hand, letters become outlines, which look the same everywhere.
    style = _STYLE | {"font.family": families, "svg.fonttype": "none" if lacking else "path"}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = import_extra("matplotlib.figure", "plot").Figure(size, 160, layout="constrained")
        import_extra("matplotlib.backends.backend_agg", "plot").FigureCanvasAgg(figure)
        yield figure
        if path is not None:
            with replacing(Path(path)) as draft:
                figure.savefig(draft, metadata={"Date": None})
    # A notebook shows a bare figure only once pyplot has been used.
    figure._repr_png_ = functools.partial(_render_png, figure)


def _render_png(figure: Any) -> bytes:
    figure.savefig(buffer := io.BytesIO(), format="png", dpi=100)
    return buffer.getvalue()


def _find_fonts(characters: set[str]) -> tuple[list[str], set[str]]:
    """Find font families that have these characters between them, and those that none has."""
    from matplotlib import font_manager, ft2font

    def preference(path: str) -> tuple[bool, bool, str]:
        name = Path(path).name.lower()
        return "bold" in name or "light" in name, "sans" not in name or "mono" in name, name

    families: list[str] = []
    # Matplotlib's own list of fonts misses those installed after its first run.
    installed = sorted(font_manager.findSystemFonts(), key=preference)
    for path in [font_manager.findfont(_USUAL_FONT), *installed]:
        with suppress(OSError, RuntimeError):
            font = ft2font.FT2Font(path)
            covered = {letter for letter in characters if font.get_char_index(ord(letter))}
            if font.scalable and (covered or not families):
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                characters = characters - covered
        if not characters:
            break
    return families, characters
