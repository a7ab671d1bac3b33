"""The Python side of the adapter protocol, which docs/adapters.md specifies.

A call is the method of that name on a `Client`. A method that is not a coroutine runs on a thread.
"""

import asyncio
import inspect
import json
import os
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from typing import Any, ClassVar

PROTOCOL_VERSION = 1
# Each client has at most one call and one `close` running.
MAX_THREADS = 1024

Message = dict[str, Any]
Settings = Mapping[str, str]

_output_lock = threading.Lock()


def write_message(message: Message) -> None:
    with _output_lock:
        print(json.dumps(message), flush=True)


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def report_delivery(request: Message, outcome: Any) -> None:
    """Reports the outcome of a `send`: an exception, or the library's record metadata."""
    delivery: Message
    if isinstance(outcome, BaseException):
        delivery = {"error": describe_error(outcome)}
    else:
        offset = outcome.offset if outcome.offset >= 0 else None
        delivery = {"partition": outcome.partition, "offset": offset}
    write_message({"id": request["id"], "delivery": delivery})


def build_send_arguments(request: Message) -> Message:
    """Returns the keyword arguments of `send`, which both libraries share."""
    return {
        "topic": request["topic"],
        "partition": request["partition"],
        "key": None if request["key"] is None else request["key"].encode(),
        "value": request["value"].encode(),
    }


def to_argument_name(key: str) -> str:
    return key.replace(".", "_")


def build_arguments(settings: Settings) -> Message:
    """Converts Kafka's settings to keyword arguments, which both libraries name after them."""

    def parse_value(key: str, text: str) -> str | int | bool:
        if key.endswith(".id"):
            return text
        return (
            int(text)
            if text.isdigit()
            else {"true": True, "false": False}.get(text, text)
        )

    return {
        to_argument_name(key): parse_value(key, text) for key, text in settings.items()
    }


def build_check_result(
    settings: Settings, keys: Iterable[str], values: Message
) -> Message:
    """Returns the reply to `check`. `values` has the library's effective keyword arguments."""
    effective = {key: values.get(to_argument_name(key)) for key in keys}
    given = zip(settings, build_arguments(settings).items())
    return {
        "effective": {
            key: str(value).lower()
            for key, value in effective.items()
            if value is not None
        },
        "native": {key: f"{name}={value!r}" for key, (name, value) in given},
    }


class Client:
    """A producer, a consumer or both. A subclass adds `check`, `start`, `close` and its calls."""

    library: ClassVar[str]
    capabilities: ClassVar[list[str]]
    settings: ClassVar[dict[str, list[str]]]
    timers: ClassVar[dict[str, dict[str, int | None]]] = {}

    def __init__(self) -> None:
        self.producer: Any = None
        self.consumer: Any = None
        self.events: list[Message] = []

    def get_remedy(self, call: str, error: Exception) -> str:
        """Returns what the library prescribes after `error`: retry, abort or restart."""
        raise NotImplementedError

    async def hello(self, request: Message) -> Message:
        return {
            "protocol": PROTOCOL_VERSION,
            "library": self.library,
            "version": metadata.version(self.library),
            "capabilities": [*self.capabilities, "multiple_clients"],
            "settings": self.settings,
            "timers": self.timers,
        }

    async def flush(self, request: Message) -> None:
        """No record lingers by default, and the harness waits for the deliveries itself."""

    def reject_unknown_settings(self, request: Message) -> None:
        for key in request["settings"]:
            if key not in self.settings[request["side"]]:
                raise ValueError(f"unknown setting {key}")

    def create_listener(self, base: type) -> Any:
        """Returns an instance of the library's listener class `base` that queues events."""

        def create_callback(kind: str) -> Callable[[Any, Iterable[Any]], None]:
            return lambda _, partitions: self.events.append(
                {
                    kind: [
                        {"topic": it.topic, "partition": it.partition}
                        for it in partitions
                    ]
                }
            )

        callbacks = {
            f"on_partitions_{it}": create_callback(it) for it in ("assigned", "revoked")
        }
        return type("Listener", (base,), callbacks)()

    def build_poll_result(self, batches: Mapping[Any, Iterable[Any]]) -> list[Message]:
        polled = [self.events.pop(0) for _ in range(len(self.events))]
        for record in (record for batch in batches.values() for record in batch):
            fields = {
                name: getattr(record, name) for name in ("topic", "partition", "offset")
            }
            value = (record.value or b"").decode(errors="replace")
            polled.append({"record": {**fields, "value": value}})
        return polled


async def execute_request(client: Client, request: Message) -> None:
    try:
        method = getattr(client, request["call"])
        is_coroutine = inspect.iscoroutinefunction(method)
        result = await (
            method(request) if is_coroutine else asyncio.to_thread(method, request)
        )
    except Exception as error:  # noqa: BLE001
        remedy = client.get_remedy(request["call"], error)
        failure = {"remedy": remedy, "message": describe_error(error)}
        write_message({"id": request["id"], "error": failure})
    else:
        write_message({"id": request["id"], "result": result})


async def serve_requests(create_client: Callable[[], Client]) -> None:
    loop = asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor(MAX_THREADS))
    reader = asyncio.StreamReader(limit=sys.maxsize)
    await loop.connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(reader), sys.stdin
    )
    clients: dict[int, Client] = {}
    # The event loop keeps only weak references to tasks.
    tasks: set[asyncio.Task[None]] = set()
    async for line in reader:
        request = json.loads(line)
        client = clients.pop(request["client"], None) or create_client()
        if request["call"] != "close":
            clients[request["client"]] = client
        task = asyncio.create_task(execute_request(client, request))
        tasks.add(task)
        task.add_done_callback(tasks.discard)
    # An ordinary exit would wait for threads that are blocked in the library.
    os._exit(0)


def serve(create_client: Callable[[], Client]) -> None:
    """Executes each request of standard input concurrently, until the input ends."""
    asyncio.run(serve_requests(create_client))
