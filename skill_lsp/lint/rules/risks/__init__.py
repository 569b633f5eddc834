"""Rules about content that may do harm."""

from skill_lsp.lint.rules.risks import (
    committed_secret,
    credential_upload,
    downloaded_code,
    encoded_code,
    hidden_characters,
    piped_download,
    refused_content,
    remote_shell,
)
