- id: skill-lsp
  name: skill-lsp
  description: Checks skills against the agents that will load them.
  language: python
  # Any file may be a skill's script or reference, and most commits touch no skill at all.
  entry: skill-lsp check --allow-empty
  # A link can be a skill too.
  types: []
  # One process sees all the files, and uses all the cores itself.
  require_serial: true
