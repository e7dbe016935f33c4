# The manual as a site: `mkdocs serve` shows it, and `mkdocs build` writes it to site/.
site_name: evoarena
strict: true

theme:
  name: readthedocs
  highlightjs: false  # it would be fetched from another site
  navigation_depth: 2
extra_css: [site.css]
hooks: [docs/outside_links.py]
exclude_docs: |
  *.py
  __pycache__/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Tutorials:
      - For designers: tutorial.md
      - For programmers: tutorial-programmer.md
      - For researchers: tutorial-researcher.md
  - Guides:
      - playtests.md
      - repairs.md
      - maps.md
      - editor-files.md
      - dialects.md
      - meshes.md
      - experiments.md
      - search.md
      - flags.md
      - teams.md
      - dodging.md
      - reports.md
      - opponents.md
      - export.md
      - real-games.md
      - own-game.md
      - environments.md
      - clusters.md
  - Reference:
      - glossary.md
      - commands.md
      - library.md
      - rule-lists.md
      - bots.md
      - native.md
      - human.md
      - rules.md
      - runs.md
      - limits.md
      - methods.md
  - Measurements:
      - results.md
      - fidelity.md
      - reproduction.md
  - Development:
      - architecture.md
      - Contributing: CONTRIBUTING.md
      - Changelog: CHANGELOG.md
