"""The skills folders that stand side by side at the top of a project. For `Disk.derived`."""

from skill_lsp.files.disk import Listing

SKILLS_FOLDER = "skills"


def possible_roots(listing: Listing) -> list[str]:
    """A library's own, and those of any agent, known here or not. They need not exist."""
    hidden = [
        f"{name}/{SKILLS_FOLDER}" for name in listing.folders if name.startswith(".") and name != ".git"
    ]
    return [SKILLS_FOLDER, *hidden] if listing.has(SKILLS_FOLDER) else hidden
