"""A scripted model on a loopback port. It makes the tool calls it is given, and keeps what it was sent."""

import json
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any, NamedTuple

Json = dict[str, Any]


class ToolCall(NamedTuple):
    name: str
    arguments: Json
    namespace: str = ""


class Model(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[ToolCall] = []
        self.prompt = ""
        self.stops = 0  # how often it has said that it is done
        self.last_request = ""  # of those that offer tools; it holds the whole conversation
        self.to_subagents = ""  # all that agents were sent who never saw the prompt
        Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, request: Json) -> ToolCall | None:
        """Clients also ask for titles and the like, with no tools."""
        if not request.get("tools"):
            return None
        text = json.dumps(request, ensure_ascii=False)
        if self.prompt not in text:
            self.to_subagents += text
            return None
        self.last_request = text
        self.stops += not self.calls
        return self.calls.pop(0) if self.calls else None


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        stream = _STREAMS.get(self.path.partition("?")[0].replace(":", "/").rpartition("/")[2])
        if not stream:
            self.send_error(404)
            return
        call = self.server.next_call(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in stream(call, f"call_{len(self.server.calls)}_{bool(call)}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_: Any) -> None:
        pass


def _anthropic(call: ToolCall | None, id: str) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": id, "type": "message", "role": "assistant", "model": "scripted", "content": []}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": id, "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {"type": "message_delta", "delta": stop, "usage": usage}
    yield {"type": "message_stop"}


def _openai(call: ToolCall | None, id: str) -> Iterator[Json]:
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if call:
        arguments = json.dumps(call.arguments)
        item = {"type": "function_call", "call_id": id, "name": call.name, "arguments": arguments}
        item |= {"namespace": call.namespace} if call.namespace else {}
    yield {"type": "response.created", "response": {"id": id}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": id}}


def _gemini(call: ToolCall | None, id: str) -> Iterator[Json]:
    part = {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": "Done."}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


_STREAMS = {"messages": _anthropic, "responses": _openai, "streamGenerateContent": _gemini}
