"""The checks that rest on word links: omissions, additions and changed negations."""
