"""Each target's data and differences. A line here registers one; users see them in this order."""

# isort: off
import skill_lsp.targets.agents.standard
import skill_lsp.targets.agents.cmagent.target
import skill_lsp.targets.agents.neenee
import skill_lsp.targets.agents.shadowcode.target
import skill_lsp.targets.agents.antares
import skill_lsp.targets.agents.infer
import skill_lsp.targets.agents.claude_code.target
import skill_lsp.targets.agents.codex.target
import skill_lsp.targets.agents.gemini.target
import skill_lsp.targets.agents.opencode.target
import skill_lsp.targets.agents.copilot.target
import skill_lsp.targets.agents.cursor
import skill_lsp.targets.agents.pi.target
import skill_lsp.targets.agents.openclaw.target
import skill_lsp.targets.agents.claude_ai
import skill_lsp.targets.agents.skills_cli.target
import skill_lsp.targets.agents.gh_skill
