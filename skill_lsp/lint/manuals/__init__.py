"""Rules with no logic of their own. Each gives an id, a manual and an example to one `FaultKind`."""
