site_name: isogloss
site_description: Dictionaries, word links and search, learnt from translations on an ordinary CPU
site_dir: build/site
use_directory_urls: false
hooks: [docs/reference.py]
exclude_docs: |
  *.py
  __pycache__/

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }

markdown_extensions:
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start:
      - index.md
      - install.md
      - tutorial.md
  - How to:
      - how-to/documents.md
      - how-to/glossary.md
      - how-to/job.md
      - how-to/weblate.md
      - how-to/assistant.md
      - how-to/check.md
      - how-to/clean.md
      - how-to/mine.md
      - how-to/search.md
      - how-to/alignments.md
      - how-to/project.md
      - how-to/classifier.md
      - how-to/bible.md
      - how-to/articles.md
      - how-to/compare.md
  - Reference:
      - reference/commands.md
      - reference/api.md
      - reference/python.md
      - reference/inputs.md
      - reference/tables.md
      - reference/memories.md
      - reference/outputs.md
      - reference/models.md
      - reference/pairing.md
      - reference/documents.md
      - reference/mining.md
      - reference/cleaning.md
      - reference/convert.md
      - reference/dictionaries.md
      - reference/glossaries.md
      - reference/suggestions.md
      - reference/checking.md
      - reference/review.md
      - reference/server.md
      - reference/alignment.md
      - reference/link-files.md
      - reference/projection.md
      - reference/search.md
      - reference/transfer.md
      - reference/linked-documents.md
      - reference/wikipedia.md
      - reference/tasks.md
      - reference/studies.md
      - reference/pictures.md
      - reference/scaling.md
      - reference/cluster.md
  - How it works:
      - methods/tandem.md
      - methods/families.md
      - methods/terms.md
      - methods/skip-gram.md
      - methods/kernel.md
      - methods/aligner.md
      - methods/classic-aligners.md
      - methods/sentences.md
      - methods/checking.md
      - methods/inverted.md
      - methods/dictionary-methods.md
      - methods/neural-methods.md
      - methods/transfer.md
  - Figures:
      - benchmarks.md
      - methods/replication.md
  - architecture.md
