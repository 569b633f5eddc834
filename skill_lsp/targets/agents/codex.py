from skill_lsp.targets.base import Target
from skill_lsp.targets.roots import Walk


class Codex(Target):
    id = "codex"
    title = "Codex"
    release = "0.177.4"
    basis = "observed"

    project_roots = {".codex/skills": Walk()}
    own_folders = (".codex",)
