"""The papers' eight tasks, each with its reader and its score, and tests of significance."""
