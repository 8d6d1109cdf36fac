"""Where the server listens, and how much a request may hold."""

from isogloss.core.settings import Settings, setting

TOKEN_VARIABLE = "ISOGLOSS_TOKEN"
"""The token is no option, since other users can read a command line."""
SHORTEST_TOKEN = 16
"""Nothing slows a client that guesses, so a token must be too long to guess."""
LONGEST_CODE = 35
LONGEST_TERM = 200
LONGEST_TEXT = 10_000
"""In characters. Requests are answered in turn, so none may take long."""
MOST_SENTENCES = 500
"""Each has a cost, however short it is."""
LARGEST_BODY = 256 * 1024
"""In bytes. Two of the longest texts fit, even if JSON spells each character in 12 bytes."""


class ServeSettings(Settings):
    host: str = setting(
        "127.0.0.1",
        f"The address to listen on. One that other machines can reach needs {TOKEN_VARIABLE}.",
    )
    port: int = setting(8000, "The port; 0 takes a free one.", minimum=0, maximum=65535)
