"""The adapter for kafka-python."""

import inspect
import socket
from typing import Any, ClassVar

import protocol
from kafka import ConsumerRebalanceListener, KafkaConsumer, KafkaProducer, errors
from kafka.structs import OffsetAndMetadata, TopicPartition
from protocol import Message

COMMIT_TIMEOUT_MS = 5000
CLOSE_TIMEOUT_SECONDS = 0.5
# With a version, a constructor does not ask a broker for one.
CHECK_API_VERSION = (2, 6)
CLASSES = {"producer": KafkaProducer, "consumer": KafkaConsumer}
# Serializers, classes and credentials cannot be written in a workload.
EXCLUDED_PREFIXES = (
    "ssl_",
    "sasl_",
    "metric",
    "key_",
    "value_",
    "partition",
    "kafka_",
    "selector",
)
FATAL_ERRORS = (
    "ProducerFenced",
    "FencedInstanceId",
    "NoOffsetForPartition",
    "OffsetOutOfRange",
)


def list_settings(side: str) -> list[str]:
    names = CLASSES[side].DEFAULT_CONFIG
    return [
        name.replace("_", ".")
        for name in names
        if not name.startswith(EXCLUDED_PREFIXES)
    ]


def to_partition(fields: Message) -> Any:
    return TopicPartition(fields["topic"], fields["partition"])


def build_offsets(request: Message) -> dict[Any, Any]:
    # Releases before 2.1 have no leader epoch.
    rest = ("", -1)[: len(OffsetAndMetadata._fields) - 1]
    return {
        to_partition(it): OffsetAndMetadata(it["offset"], *rest)
        for it in request["offsets"]
    }


def build_timeout_argument(method: Any, timeout_ms: int) -> Message:
    """Returns `timeout_ms` as a keyword argument, if this release's `method` has it."""
    has_parameter = "timeout_ms" in inspect.signature(method).parameters
    return {"timeout_ms": timeout_ms} if has_parameter else {}


class Client(protocol.Client):
    library = "kafka-python"
    capabilities: ClassVar = [
        *("send", "subscribe", "assign", "seek", "set_paused"),
        *("commit", "commit_result", "committed", "stall_detection"),
        *(
            ("transactions", "send_offsets", "end_txn_retry")
            if hasattr(KafkaProducer, "init_transactions")
            else ()
        ),
    ]
    settings: ClassVar = {side: list_settings(side) for side in CLASSES}

    def get_remedy(self, call: str, error: Exception) -> str:
        if call == "seek":
            # The partition has just been revoked.
            return "retry"
        if not isinstance(error, errors.KafkaError) or type(error).__name__.startswith(
            FATAL_ERRORS
        ):
            return "restart"
        if call in ("send_offsets", "commit_transaction"):
            # If the error is fatal, the abort fails too.
            return "abort"
        if call in ("send", "poll", "init_transactions"):
            is_timeout = isinstance(error, errors.KafkaTimeoutError)
            return "retry" if error.retriable or is_timeout else "restart"
        return "retry" if call in ("commit", "committed") else "restart"

    def check(self, request: Message) -> Message:
        """Creates a client, because its constructor is what resolves conflicting settings."""
        self.reject_unknown_settings(request)
        side, settings = request["side"], request["settings"]
        with socket.socket() as closed_port:
            closed_port.bind(("127.0.0.1", 0))
            arguments = protocol.build_arguments(settings)
            arguments["bootstrap_servers"] = "{}:{}".format(*closed_port.getsockname())
            client = CLASSES[side](**{"api_version": CHECK_API_VERSION, **arguments})
            client.close(0)
        values = {"enable_idempotence": False} if side == "producer" else {}
        values.update(client.config)
        # The constructor lowers this default for a broker as old as CHECK_API_VERSION.
        if side == "consumer" and "session.timeout.ms" not in settings:
            values["session_timeout_ms"] = KafkaConsumer.DEFAULT_CONFIG[
                "session_timeout_ms"
            ]
        return protocol.build_check_result(settings, request["keys"], values)

    def start(self, request: Message) -> None:
        for side, create in CLASSES.items():
            if request[side] is not None:
                arguments = protocol.build_arguments(request[side])
                arguments["bootstrap_servers"] = arguments["bootstrap_servers"].split(
                    ","
                )
                setattr(self, side, create(**arguments))

    def send(self, request: Message) -> None:
        future = self.producer.send(**protocol.build_send_arguments(request))
        future.add_both(lambda outcome: protocol.report_delivery(request, outcome))

    def init_transactions(self, request: Message) -> None:
        self.producer.init_transactions()

    def begin(self, request: Message) -> None:
        self.producer.begin_transaction()

    def send_offsets(self, request: Message) -> None:
        group = request["group"]
        if group is None and hasattr(self.consumer, "group_metadata"):
            group = self.consumer.group_metadata()
        group = group or self.consumer.config["group_id"]
        self.producer.send_offsets_to_transaction(build_offsets(request), group)

    def commit_transaction(self, request: Message) -> None:
        self.producer.commit_transaction()

    def abort_transaction(self, request: Message) -> None:
        self.producer.abort_transaction()

    def subscribe(self, request: Message) -> None:
        listener = self.create_listener(ConsumerRebalanceListener)
        self.consumer.subscribe([request["topic"]], listener=listener)

    def assign(self, request: Message) -> None:
        offsets = build_offsets(request)
        self.consumer.assign([*self.consumer.assignment(), *offsets])
        for partition, start in offsets.items():
            self.consumer.seek(partition, start.offset)

    def poll(self, request: Message) -> list[Message]:
        return self.build_poll_result(
            self.consumer.poll(timeout_ms=request["timeout_ms"])
        )

    def seek(self, request: Message) -> None:
        self.consumer.seek(to_partition(request["to"]), request["to"]["offset"])

    def set_paused(self, request: Message) -> None:
        change = self.consumer.pause if request["paused"] else self.consumer.resume
        change(*map(to_partition, request["partitions"]))

    def commit(self, request: Message) -> None:
        timeout = build_timeout_argument(self.consumer.commit, COMMIT_TIMEOUT_MS)
        self.consumer.commit(build_offsets(request), **timeout)

    def committed(self, request: Message) -> list[Message]:
        timeout = build_timeout_argument(self.consumer.committed, request["timeout_ms"])
        positions = [
            {
                **fields,
                "offset": self.consumer.committed(to_partition(fields), **timeout),
            }
            for fields in request["partitions"]
        ]
        return [position for position in positions if position["offset"] is not None]

    def close(self, request: Message) -> None:
        if self.consumer is not None:
            self.consumer.close()
        if self.producer is not None:
            try:
                self.producer.close(CLOSE_TIMEOUT_SECONDS)
            except errors.KafkaTimeoutError:
                # `close` raises before it stops the sender, if records are still in flight.
                self.producer._sender.force_close()


protocol.serve(Client)
