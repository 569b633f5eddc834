"""The model that Codex starts with, and the size of its context."""

import re
from typing import Any

from skill_lsp.targets.environment import strings
from skill_lsp.text.records import NamedTuple


class CodexModel(NamedTuple):
    name: str
    context_tokens: int


_USUAL_CONTEXT, _WIDEST_CONTEXT = 272_000, 872_000
DEFAULT_MODEL = CodexModel("gpt-6.3-astra", _USUAL_CONTEXT)
# By the start of a model's name: its context, and the most to which `model_context_window` can raise that.
_CONTEXTS = {
    **dict.fromkeys(("gpt-6.2-sol", "gpt-6.1-sol", "gpt-6.1-terra"), (500_000, _WIDEST_CONTEXT)),
    **dict.fromkeys(
        "gpt-6.3-astra gpt-6.2-astra gpt-6-astra gpt-6-sol gpt-6-luna gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna "
        "gpt-daybreak-blue-latest codex-auto-review".split(),
        (_USUAL_CONTEXT, _WIDEST_CONTEXT),
    ),
    "gpt-daybreak-red-latest": (372_000, 372_000),
}


def model_in_use(asked: str | None, config: dict[str, Any]) -> CodexModel:
    name = asked or "".join(strings(config, "model")) or DEFAULT_MODEL.name
    bare = re.sub(r"^[\w-]+/", "", name)
    known = (sizes for start, sizes in _CONTEXTS.items() if bare.startswith(start))
    usual, widest = next(known, (_USUAL_CONTEXT, _USUAL_CONTEXT))
    chosen = config.get("model_context_window")
    return CodexModel(name, min(chosen, widest) if type(chosen) is int and chosen > 0 else usual)
