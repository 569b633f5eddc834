"""A mock model on loopback that speaks each agent's protocol, and the way to point each agent at it."""

import http.server
import json
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Protocol

Json = dict[str, Any]
# `--approve` trusts the project.
PI_OPTIONS = ("--offline", "--no-session", "--approve")


class ToolCall(NamedTuple):
    name: str
    # Text, for a tool that takes free-form input.
    arguments: Json | str


class MockModel(http.server.ThreadingHTTPServer):
    """Keeps the requests that it is sent. It makes `calls`, one to a turn, and then says "ok"."""

    def __init__(self, calls: Iterable[ToolCall] = ()) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Json] = []
        self.calls = list(calls)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    @property
    def turns(self) -> list[Json]:
        """The requests of the conversation. Those on the side, as for a title, offer no tools."""
        return [request for request in self.requests if _offers_tools(request)]

    def answer(self, path: str, request: Json) -> Json | str:
        """Text for a stream of events, or else a JSON value."""
        protocol = next((reply for part, reply in _PROTOCOLS.items() if part in path), None)
        if protocol is None or "count_tokens" in path:
            return {"input_tokens": 1, "totalTokens": 1}
        self.requests.append(request)
        call = self.calls.pop(0) if self.calls and _offers_tools(request) else None
        return protocol(request, call, f"call_{len(self.requests)}")


class _Handler(http.server.BaseHTTPRequestHandler):
    server: MockModel

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        answer = self.server.answer(self.path, request)
        data = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(200)
        self.send_header(
            "content-type", "text/event-stream" if isinstance(answer, str) else "application/json"
        )
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_: Any) -> None:
        pass


def strings(value: Any) -> Iterator[str]:
    """All the text in a request."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def _offers_tools(request: Json) -> bool:
    # Codex lists them as an item of the input for its newer models.
    items = request.get("input", ())
    return bool(request.get("tools")) or any(item.get("type") == "additional_tools" for item in items)


def _named_events(*events: Json) -> str:
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _anthropic_messages(request: Json, call: ToolCall | None, call_id: str) -> str:
    if call:
        block = {"type": "tool_use", "id": call_id, "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "ok"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": call_id,
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [],
    }
    return _named_events(
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if call else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    )


def _openai_responses(_: Json, call: ToolCall | None, call_id: str) -> str:
    if call is None:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "ok"}]}
    elif isinstance(call.arguments, str):
        item = {"type": "custom_tool_call", "call_id": call_id, "name": call.name, "input": call.arguments}
    else:
        arguments = json.dumps(call.arguments)
        item = {"type": "function_call", "call_id": call_id, "name": call.name, "arguments": arguments}
    return _named_events(
        {"type": "response.created", "response": {"id": call_id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call_id}},
    )


def _openai_chat(request: Json, call: ToolCall | None, call_id: str) -> Json | str:
    said: Json = {"role": "assistant", "content": None if call else "ok"}
    if call and isinstance(call.arguments, str):
        custom = {"name": call.name, "input": call.arguments}
        said["tool_calls"] = [{"index": 0, "id": call_id, "type": "custom", "custom": custom}]
    elif call:
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        said["tool_calls"] = [{"index": 0, "id": call_id, "type": "function", "function": function}]
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    base = {"id": call_id, "created": 1, "model": request["model"], "usage": usage}
    choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    if not request.get("stream"):
        return base | {"object": "chat.completion", "choices": [choice | {"message": said}]}
    chunk = base | {"object": "chat.completion.chunk", "choices": [choice | {"delta": said}]}
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


def _gemini_content(_: Json, call: ToolCall | None, __: str) -> Json:
    part = {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": "ok"}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}}


def _gemini_stream(request: Json, call: ToolCall | None, call_id: str) -> str:
    return f"data: {json.dumps(_gemini_content(request, call, call_id))}\n\n"


# By a part of the request's path.
_PROTOCOLS: dict[str, Callable[[Json, ToolCall | None, str], Json | str]] = {
    "/messages": _anthropic_messages,
    "/responses": _openai_responses,
    "/chat/completions": _openai_chat,
    ":generateContent": _gemini_content,
    ":streamGenerateContent": _gemini_stream,
}


class Runner(Protocol):
    """An agent's program, with a scratch home."""

    project: Path
    home: Path

    def run(self, *args: str, stdin: str = "", **env: str) -> tuple[str, str]: ...


def send(agent: str, box: Runner, model: MockModel, message: str, *options: str) -> tuple[str, str]:
    """Run the agent headless on one message, with more `options`, and return its stdout and stderr.

    Gemini CLI and Copilot expand `/name` only when it is typed in a terminal, which this does not do.
    """
    return _SENDERS[agent](box, model.url, message, *options)


def _send_to_claude_code(box: Runner, url: str, message: str, *options: str) -> tuple[str, str]:
    env = {"ANTHROPIC_API_KEY": "placeholder", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    return box.run("-p", message, *options, ANTHROPIC_BASE_URL=url, **env)


def _send_to_codex(box: Runner, url: str, message: str, *options: str) -> tuple[str, str]:
    provider = f'model_providers.mock={{name="mock",base_url="{url}/v1",wire_api="responses"}}'
    # With analytics, it would wait five seconds for the network before it exits.
    settings = ("-c", 'model_provider="mock"', "-c", provider, "-c", "analytics.enabled=false")
    return box.run("exec", "--skip-git-repo-check", *settings, *options, message)


def _send_to_gemini(box: Runner, url: str, message: str, *options: str) -> tuple[str, str]:
    settings = box.home / ".gemini/settings.json"
    settings.parent.mkdir(exist_ok=True)
    given = json.loads(settings.read_text()) if settings.exists() else {}
    auth = {"auth": {"selectedType": "gemini-api-key"}}
    settings.write_text(json.dumps(given | {"security": auth, "privacy": {"usageStatisticsEnabled": False}}))
    env = {"GEMINI_API_KEY": "placeholder", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    # It would otherwise start twice, to give itself more memory.
    env["GEMINI_CLI_NO_RELAUNCH"] = "true"
    arguments = ("--model=gemini-2.5-flash", "--approval-mode=yolo", *options, "-p", message)
    return box.run(*arguments, GOOGLE_GEMINI_BASE_URL=url, **env)


def _send_to_opencode(box: Runner, url: str, message: str, *options: str) -> tuple[str, str]:
    address = {"baseURL": f"{url}/v1", "apiKey": "placeholder"}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": address, "models": {"m": {}, "gpt-5": {}}}
    env = {
        "OPENCODE_CONFIG_CONTENT": json.dumps({"model": "mock/m", "provider": {"mock": provider}}),
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        # With a plugin, it would otherwise try for a minute to install the plugin API's package.
        "npm_config_offline": "true",
    }
    if message.startswith("/"):
        name, _, message = message[1:].partition(" ")
        options = (*options, f"--command={name}")
    # On stdin, because OpenCode adds quotes to arguments given on its command line.
    return box.run("run", "--title=t", *options, stdin=message, **env)


def _send_to_copilot(box: Runner, url: str, message: str, *options: str) -> tuple[str, str]:
    env = {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "gpt-4.1"}
    return box.run("--no-auto-update", "--allow-all-tools", *options, "-p", message, **env)


def _pi_provider(url: str) -> Json:
    """OpenClaw describes a provider in the same way."""
    models = [{"id": "m", "name": "m"}]
    return {"baseUrl": f"{url}/v1", "api": "openai-completions", "apiKey": "placeholder", "models": models}


def _send_to_pi(box: Runner, url: str, message: str, *options: str) -> tuple[str, str]:
    models = box.home / ".pi/agent/models.json"
    models.parent.mkdir(parents=True, exist_ok=True)
    models.write_text(json.dumps({"providers": {"mock": _pi_provider(url)}}))
    return box.run(*PI_OPTIONS, "--model", "mock/m", *options, "-p", message)


def openclaw_variables(box: Runner) -> dict[str, str]:
    """The project is the workspace, unless the home folder has one."""
    has_own = (box.home / ".openclaw/workspace").is_dir()
    return {} if has_own else {"OPENCLAW_WORKSPACE_DIR": str(box.project)}


def _send_to_openclaw(box: Runner, url: str, message: str, *options: str) -> tuple[str, str]:
    """Its settings must be plain JSON for this."""
    path = box.home / ".openclaw/openclaw.json"
    path.parent.mkdir(exist_ok=True)
    settings = json.loads(path.read_text()) if path.exists() else {}
    settings["models"] = {"providers": {"mock": _pi_provider(url)}}
    defaults = settings.setdefault("agents", {}).setdefault("defaults", {})
    defaults |= {"model": {"primary": "mock/m"}, "skipBootstrap": True}
    path.write_text(json.dumps(settings))
    # A session of its own keeps an earlier message out of the request.
    arguments = ("agent", "--local", "--agent=main", f"--session-id={uuid.uuid4()}", *options)
    return box.run(*arguments, f"--message={message}", **openclaw_variables(box))


_SENDERS = {
    "claude-code": _send_to_claude_code,
    "codex": _send_to_codex,
    "gemini": _send_to_gemini,
    "opencode": _send_to_opencode,
    "copilot": _send_to_copilot,
    "pi": _send_to_pi,
    "openclaw": _send_to_openclaw,
}
