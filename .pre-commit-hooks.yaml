# Hooks for the pre-commit framework. They run the kshelf on the PATH.
- id: kshelf-audit
  name: kshelf audit
  description: Checks the staged kernels and their wrappers.
  entry: kshelf audit
  language: system
  files: \.(py|asc)$
  require_serial: true
- id: kshelf-check
  name: kshelf check
  description: Applies the integrity rules to the knowledge base in this repository.
  entry: kshelf check
  language: system
  pass_filenames: false
  always_run: true
