"""How other YAML libraries differ from libyaml."""
