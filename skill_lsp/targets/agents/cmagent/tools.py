"""cmagent's tools."""

from skill_lsp.targets.calling.tools import Tools


class CmagentTools(Tools):
    names = tuple(
        "file_read file_write file_edit apply_patch list_dir trash file_delete diff_preview content_search "
        "glob_search lsp_query history_search shell web_fetch web_search http_request brain learn_rule "
        "update_plan todo plan_tasks spawn_agent ask_user skill_manager tool_search browser_query "
        "browser_act browser_eval messaging_query messaging_send audit_query sessions_send screenshot vision "
        "tts help cron_create cron_list cron_update cron_delete write_file edit_file".split()
    )
