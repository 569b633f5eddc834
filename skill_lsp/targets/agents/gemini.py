from skill_lsp.targets.base import Target
from skill_lsp.targets.roots import Walk


class Gemini(Target):
    id = "gemini"
    title = "Gemini"
    release = "0.72.0"
    basis = "observed"

    project_roots = {".gemini/skills": Walk()}
    own_folders = (".gemini",)
