from skill_lsp.targets.base import Target
from skill_lsp.targets.roots import Walk


class Copilot(Target):
    id = "copilot"
    title = "Copilot"
    release = "1.0.102"
    basis = "observed"

    project_roots = {".github/skills": Walk()}
    own_folders = (".github/skills",)
