"""Starts `ackaudit broker`, and calls its control API."""

from __future__ import annotations

import base64
import http.client
import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import Any, Literal, Self, TypedDict, Unpack
from urllib.parse import quote, urlsplit

Role = Literal[
    "leader",
    "follower-1",
    "follower-2",
    "followers",
    "brokers",
    "coordinator",
    "controller",
    "all",
]
Nodes = Role | int | Sequence[Role | int]

STOP_TIMEOUT_SECONDS = 60


class RoleScope(TypedDict, total=False):
    """The partition against which a role such as "leader" resolves."""

    topic: str
    partition: int


class RequestFilter(TypedDict, total=False):
    """The requests that a fault acts on. By default it is the next one of its API."""

    topic: str
    client_id: str
    count: int
    occurrence: int


class ControlError(Exception):
    """The control API returned an error."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"{message} (HTTP {status})")
        self.status = status


@dataclass(frozen=True)
class Partition:
    partition: int
    leader: int | None
    isr: list[int]


@dataclass(frozen=True)
class LostRecord:
    topic: str
    partition: int
    offset: int
    key: bytes | None
    value: bytes | None


@dataclass(frozen=True)
class LostWrites:
    """`count` is complete, and `records` has at most 10,000 elements."""

    count: int
    records: list[LostRecord]


@dataclass(frozen=True)
class Fault:
    cluster: KafkaCluster
    id: int

    def get_trigger_count(self) -> int:
        """Returns the number of requests that the fault has acted on."""
        return int(self.cluster.request("GET", f"/faults/{self.id}")["trigger_count"])


class KafkaCluster:
    """Three brokers in a child process, which stops on `close` or when this process dies.

    `settings` has broker settings by their Kafka names.
    """

    def __init__(
        self,
        *,
        target: Literal["embedded", "docker"] = "embedded",
        image: str | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> None:
        binary = os.environ.get("ACKAUDIT_BINARY") or _find_packaged_binary()
        command = [binary, "broker", "--control-port=0", "--stop-with-parent"]
        command += [f"--target={target}"] + ([f"--image={image}"] if image else [])
        command += [f"--set=broker.{k}={v}" for k, v in (settings or {}).items()]
        with tempfile.TemporaryFile("w+") as log:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
            assert self._process.stdout is not None
            self.bootstrap_servers: str = self._process.stdout.readline().strip()
            self.control_url: str = self._process.stdout.readline().strip()
            if not self.control_url:
                self.close()
                log.seek(0)
                raise RuntimeError(f"{binary} did not start: {log.read().strip()}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(STOP_TIMEOUT_SECONDS)
        finally:
            with self._process:
                self._process.kill()

    def request(self, method: str, path: str, body: object = None) -> Any:
        """Sends one request to the control API, and returns its JSON response."""
        connection = http.client.HTTPConnection(urlsplit(self.control_url).netloc)
        try:
            connection.request(method, path, None if body is None else json.dumps(body))
            response = connection.getresponse()
            document = json.load(response)
        finally:
            connection.close()
        if response.status != http.client.OK:
            raise ControlError(response.status, document["error"])
        return document

    def create_topic(
        self,
        name: str,
        *,
        partitions: int = 1,
        replication_factor: int = 3,
        config: Mapping[str, object] | None = None,
    ) -> None:
        topic = {
            "name": name,
            "partitions": partitions,
            "replication_factor": replication_factor,
            "config": dict(config or {}),
        }
        self.request("POST", "/topics", topic)

    def get_partitions(self, topic: str) -> list[Partition]:
        states = self.request("GET", _get_topic_path(topic))["partitions"]
        return [Partition(it["partition"], it["leader"], it["isr"]) for it in states]

    def compact_topic(self, topic: str) -> None:
        self.request("POST", f"{_get_topic_path(topic)}/compact")

    def inject(self, step: str, **keys: object) -> Fault:
        """Executes any step of a nemesis file, as in `inject("wipe", nodes=1)`."""
        return Fault(self, self.request("POST", "/faults", {"do": step, **keys})["id"])

    def isolate(self, nodes: Nodes, **scope: Unpack[RoleScope]) -> Fault:
        """Cuts `nodes` off from the other nodes. Clients still reach them."""
        return self.inject("isolate", nodes=nodes, **scope)

    def kill(self, nodes: Nodes, **scope: Unpack[RoleScope]) -> Fault:
        return self.inject("kill", nodes=nodes, **scope)

    def restart(self, nodes: Nodes, **scope: Unpack[RoleScope]) -> Fault:
        return self.inject("restart", nodes=nodes, **scope)

    def pause(self, nodes: Nodes, **scope: Unpack[RoleScope]) -> Fault:
        return self.inject("pause", nodes=nodes, **scope)

    def resume(self, nodes: Nodes, **scope: Unpack[RoleScope]) -> Fault:
        return self.inject("resume", nodes=nodes, **scope)

    def wait_for_failover(self, topic: str, partition: int = 0) -> None:
        """Waits until the leader that the last fault acted on no longer leads."""
        self.inject(
            "wait-leader-leaves", nodes="leader", topic=topic, partition=partition
        )

    def lose_request(self, api: str, **filters: Unpack[RequestFilter]) -> Fault:
        """Closes the connection before the broker gets the request."""
        return self.inject("lose-request", api=api, **filters)

    def lose_response(self, api: str, **filters: Unpack[RequestFilter]) -> Fault:
        """Closes the connection after the broker has applied the request."""
        return self.inject("lose-response", api=api, **filters)

    def delay_request(
        self, api: str, seconds: float, **filters: Unpack[RequestFilter]
    ) -> Fault:
        duration = f"{round(seconds * 1000)}ms"
        return self.inject("delay-request", api=api, duration=duration, **filters)

    def return_error(
        self, api: str, error: str | int, **filters: Unpack[RequestFilter]
    ) -> Fault:
        """Answers with `error`, such as "NOT_ENOUGH_REPLICAS", and applies nothing."""
        return self.inject("return-error", api=api, error=error, **filters)

    def remove_faults(self) -> None:
        """Removes every fault, and waits until the cluster has recovered."""
        self.request("DELETE", "/faults")

    def get_lost_writes(self) -> LostWrites:
        """Returns the acknowledged records that the log no longer holds."""
        lost = self.request("GET", "/lost-writes")
        return LostWrites(lost["count"], [_parse_record(it) for it in lost["records"]])

    def clear_lost_writes(self) -> None:
        """Forgets every acknowledgement so far, for a cluster that tests share."""
        self.request("DELETE", "/lost-writes")


@cache
def _find_packaged_binary() -> str:
    for file in metadata.files("pytest-ackaudit") or []:
        if file.name == "ackaudit":
            return str(file.locate())
    raise RuntimeError("pytest-ackaudit has no binary; set ACKAUDIT_BINARY")


def _get_topic_path(topic: str) -> str:
    return f"/topics/{quote(topic, safe='')}"


def _parse_record(record: Mapping[str, Any]) -> LostRecord:
    key, value = (
        None if encoded is None else base64.b64decode(encoded)
        for encoded in (record["key_base64"], record["value_base64"])
    )
    return LostRecord(
        record["topic"], record["partition"], record["offset"], key, value
    )
