"""What the served model and glossary hold."""

from tests.terminology.memory import MEMORY

MARKUP = "<img src=x onerror=alert(1)>"
AWKWARD = (
    "Copy the slide and/or the table? 100% #1 + more",
    "Kopiere die Folie und/oder die Tabelle?",
)
PAIRS = [
    *MEMORY,
    AWKWARD,
    ("😀 Move the lamp.", "😀 😀 Verschiebe die Lampe."),
    ("Copy {n} of %s to %s", "Kopiere von %s {n} nach %s"),
    ("Open the table＋.", "Öffne die Tabelle＋."),
]
GLOSSARY = f"""en,de,deprecated in de,status,note
slide,Dia,Folie,approved,{MARKUP}
footnote,Anmerkung,,rejected,
"""
