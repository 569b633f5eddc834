"""Rules about content that may do harm."""

from skill_lsp.lint.rules.risks import (
    committed_secret,
    credential_upload,
    hidden_characters,
    piped_download,
    refused_content,
)
