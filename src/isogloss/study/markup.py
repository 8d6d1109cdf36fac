"""Tables as Markdown and as LaTeX. Users' words stay text in both."""

import re

from isogloss.study.tables import BETTER, WORSE, ReportTable, TableEntry

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "–": "--",
    BETTER: r"$^\uparrow$",
    WORSE: r"$^\downarrow$",
}


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))


def markdown(table: ReportTable) -> str:
    def format_entry(entry: TableEntry) -> str:
        text = _markdown_text(entry.text)
        return f"{f'**{text}**' if entry.is_best else text} {entry.mark}".rstrip()

    rule = ["---", *["---:" if table.is_numeric else "---"] * (len(table.headings) - 1)]
    rows = [
        map(_markdown_text, table.headings),
        rule,
        *(map(format_entry, row) for row in table.rows),
    ]
    lines = (f"| {' | '.join(row)} |\n" for row in rows)
    note = f"\n{_markdown_text(table.note)}\n" if table.note else ""
    return f"### {_markdown_text(table.title)}\n\n{''.join(lines)}{note}"


def _latex_text(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_LATEX))


def latex(table: ReportTable) -> str:
    """Write a table for the booktabs package."""

    def format_entry(entry: TableEntry) -> str:
        text = _latex_text(entry.text)
        return (rf"\textbf{{{text}}}" if entry.is_best else text) + _latex_text(entry.mark)

    columns = "l" + ("r" if table.is_numeric else "l") * (len(table.headings) - 1)
    caption = f"{table.title}. {table.note}" if table.note else table.title
    lines = [
        r"\begin{table}\centering",
        rf"\caption{{{_latex_text(caption)}}}",
        rf"\begin{{tabular}}{{{columns}}}\toprule",
        " & ".join(map(_latex_text, table.headings)) + r" \\ \midrule",
        *(" & ".join(map(format_entry, row)) + r" \\" for row in table.rows),
        r"\bottomrule\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
