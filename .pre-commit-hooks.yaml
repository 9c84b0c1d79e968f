- id: sitegraph
  name: sitegraph
  description: Check the built site. Its folder, gate and outputs come from sitegraph.toml, or from `args`.
  entry: sitegraph crawl --no-save
  language: python
  language_version: python3.15
  # A link breaks when its target is deleted or renamed, so the whole site is checked whatever has changed.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
