from skill_lsp.targets.base import Target
from skill_lsp.targets.roots import Walk


class OpenCode(Target):
    id = "opencode"
    title = "OpenCode"
    release = "1.19.5"
    basis = "observed"

    project_roots = {".opencode/skills": Walk()}
    own_folders = (".opencode",)
