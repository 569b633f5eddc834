"""Whether a program that a skill asks for is installed."""

from skill_lsp.files.paths import is_network_path


def has_program(name: str, search_path: str | None) -> bool:
    """The name is untrusted, so one on another machine is not looked for."""
    import shutil

    return "\0" not in name and not is_network_path(name) and shutil.which(name, path=search_path) is not None
