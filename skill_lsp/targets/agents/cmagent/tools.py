"""cmagent's tools."""

from skill_lsp.targets.calling.tools import Tools
from skill_lsp.targets.environment import strings
from skill_lsp.targets.loading.parsed_skill import Item, ParsedSkill


class CmagentTools(Tools):
    names = tuple(
        "file_read file_write file_edit apply_patch list_dir trash file_delete diff_preview content_search "
        "glob_search lsp_query history_search shell web_fetch web_search http_request brain learn_rule "
        "update_plan todo plan_tasks spawn_agent ask_user skill_manager tool_search browser_query "
        "browser_act browser_eval messaging_query messaging_send audit_query sessions_send screenshot vision "
        "tts help cron_create cron_list cron_update cron_delete write_file edit_file".split()
    )

    def also_approved(self, skill: ParsedSkill) -> list[Item]:
        requested = strings(skill.fields, "requests", "allowed_commands")
        span = skill.span("requests", "allowed_commands")
        dispatched = skill.items("command-tool") if skill.fields.get("command-dispatch") else []
        return [*dispatched, *(Item(f"shell({program}), once granted", span) for program in requested)]
