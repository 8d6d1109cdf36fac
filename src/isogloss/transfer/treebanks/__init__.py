"""What the tagger and the parser share: treebanks, tag sets, vectors as features."""
