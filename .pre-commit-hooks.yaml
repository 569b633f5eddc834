- id: skill-lsp
  name: skill-lsp
  description: Checks skills against the agents that will load them.
  language: python
  # A commit may touch Markdown in a skills folder that is no skill.
  entry: skill-lsp check --allow-empty
  files: '(?i)(^|/)skill\.md$|(^|/)(skills?|commands)/.*\.(md|ya?ml)$'
  # A link can be a skill too.
  types: []
  # One process sees all the files, and uses all the cores itself.
  require_serial: true
