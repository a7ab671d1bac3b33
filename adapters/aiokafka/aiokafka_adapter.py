"""The adapter for aiokafka."""

import asyncio
import inspect
from types import SimpleNamespace
from typing import Any, ClassVar

import protocol
from aiokafka import (
    AIOKafkaConsumer,
    AIOKafkaProducer,
    ConsumerRebalanceListener,
    TopicPartition,
    errors,
)
from protocol import Message

COMMIT_TIMEOUT_SECONDS = 5
# How long past its timeout `getmany` may wait, as it does throughout a rebalance.
POLL_MARGIN_SECONDS = 1
CLASSES = {"producer": AIOKafkaProducer, "consumer": AIOKafkaConsumer}
# The producer has no such argument, and sends one batch at a time to each partition.
MAX_IN_FLIGHT = "max.in.flight.requests.per.connection"
COMMON_SETTINGS = "bootstrap.servers client.id request.timeout.ms retry.backoff.ms metadata.max.age.ms"
SETTINGS = {
    "producer": f"""{COMMON_SETTINGS} {MAX_IN_FLIGHT} acks enable.idempotence linger.ms
        compression.type max.request.size transactional.id transaction.timeout.ms""",
    "consumer": f"""{COMMON_SETTINGS} group.id group.instance.id enable.auto.commit
        auto.commit.interval.ms auto.offset.reset isolation.level session.timeout.ms
        heartbeat.interval.ms rebalance.timeout.ms max.poll.interval.ms max.poll.records
        fetch.max.wait.ms""",
}


def create_client(side: str, settings: protocol.Settings) -> Any:
    if settings.get(MAX_IN_FLIGHT, "1") != "1":
        raise ValueError(f"the library supports only {MAX_IN_FLIGHT}=1")
    arguments = protocol.build_arguments(settings)
    arguments.pop(protocol.to_argument_name(MAX_IN_FLIGHT), None)
    return CLASSES[side](**arguments)


def to_partition(fields: Message) -> Any:
    return TopicPartition(fields["topic"], fields["partition"])


def build_offsets(request: Message) -> dict[Any, int]:
    return {to_partition(it): it["offset"] for it in request["offsets"]}


class Client(protocol.Client):
    library = "aiokafka"
    capabilities: ClassVar = [
        *(
            "send",
            "transactions",
            "send_offsets",
            "subscribe",
            "assign",
            "seek",
            "set_paused",
        ),
        *("commit", "commit_result", "committed", "stall_detection", "end_txn_retry"),
    ]
    settings: ClassVar = {side: names.split() for side, names in SETTINGS.items()}
    # The request timeout also covers JoinGroup, which can take a whole session timeout.
    timers: ClassVar = {"consumer": {"request.timeout.ms": 2500}}

    def __init__(self) -> None:
        super().__init__()
        self.group_id: str | None = None
        # The next offset of each partition, which `assign` would forget.
        self.positions: dict[Any, int] = {}
        self.has_auto_commit = True
        # Clear from a poll that returns records until the next poll.
        self.batch_is_handled = asyncio.Event()
        self.batch_is_handled.set()

    def get_remedy(self, call: str, error: Exception) -> str:
        if isinstance(error, errors.ProducerFenced):
            return "restart"
        if call in ("send_offsets", "commit_transaction"):
            # The library's `transaction()` block aborts after any error. A fatal one fails that too.
            return "abort"
        if call in ("seek", "commit", "committed"):
            return "retry"
        is_retriable = getattr(error, "retriable", False)
        is_timeout = isinstance(error, errors.KafkaTimeoutError)
        return (
            "retry"
            if call in ("send", "poll") and (is_retriable or is_timeout)
            else "restart"
        )

    async def check(self, request: Message) -> Message:
        self.reject_unknown_settings(request)
        side, settings = request["side"], request["settings"]
        # A client connects only in `start`.
        await create_client(side, settings).stop()
        parameters = inspect.signature(CLASSES[side].__init__).parameters
        values = {name: parameter.default for name, parameter in parameters.items()}
        values.update(protocol.build_arguments(settings))
        if side == "producer":
            values["enable_idempotence"] |= "transactional.id" in settings
            values["acks"] = settings.get(
                "acks", "all" if values["enable_idempotence"] else "1"
            )
            values[protocol.to_argument_name(MAX_IN_FLIGHT)] = 1
        result = protocol.build_check_result(settings, request["keys"], values)
        result["native"][MAX_IN_FLIGHT] = ""
        return result

    async def start(self, request: Message) -> None:
        settings = request["consumer"] or {}
        self.group_id = settings.get("group.id")
        self.has_auto_commit = settings.get("enable.auto.commit") != "false"
        for side in CLASSES:
            if request[side] is not None:
                setattr(self, side, create_client(side, request[side]))
                await getattr(self, side).start()

    async def send(self, request: Message) -> None:
        def report_outcome(future: asyncio.Future[Any]) -> None:
            outcome = future.exception() or future.result()
            protocol.report_delivery(request, outcome or unacknowledged)

        arguments = protocol.build_send_arguments(request)
        # With acks=0 the library reports no metadata, and so no partition.
        unacknowledged = SimpleNamespace(
            partition=arguments["partition"] or 0, offset=-1
        )
        (await self.producer.send(**arguments)).add_done_callback(report_outcome)

    async def init_transactions(self, request: Message) -> None:
        """The producer got its id in `start`."""

    async def begin(self, request: Message) -> None:
        await self.producer.begin_transaction()

    async def send_offsets(self, request: Message) -> None:
        group = request["group"] or self.group_id
        await self.producer.send_offsets_to_transaction(build_offsets(request), group)

    async def commit_transaction(self, request: Message) -> None:
        await self.producer.commit_transaction()

    async def abort_transaction(self, request: Message) -> None:
        await self.producer.abort_transaction()

    async def subscribe(self, request: Message) -> None:
        listener = self.create_listener(ConsumerRebalanceListener)
        report_revocation = listener.on_partitions_revoked

        # Rebalances run in the background. The documentation has a consumer that
        # commits manually finish its batch in this callback.
        async def finish_batch(partitions: Any) -> None:
            if not self.has_auto_commit:
                await self.batch_is_handled.wait()
            report_revocation(partitions)

        listener.on_partitions_revoked = finish_batch
        self.consumer.subscribe([request["topic"]], listener=listener)

    async def assign(self, request: Message) -> None:
        paused = self.consumer.paused()
        self.positions.update(build_offsets(request))
        self.consumer.assign(list(self.positions))
        for partition, offset in self.positions.items():
            self.consumer.seek(partition, offset)
        self.consumer.pause(*paused)

    async def poll(self, request: Message) -> list[Message]:
        self.batch_is_handled.set()
        timeout_ms = request["timeout_ms"]
        try:
            batches = await asyncio.wait_for(
                self.consumer.getmany(timeout_ms=timeout_ms),
                timeout_ms / 1000 + POLL_MARGIN_SECONDS,
            )
        except asyncio.TimeoutError:  # noqa: UP041 - a distinct class before Python 3.11
            batches = {}
        self.positions.update(
            {it: records[-1].offset + 1 for it, records in batches.items()}
        )
        if batches:
            self.batch_is_handled.clear()
        return self.build_poll_result(batches)

    async def seek(self, request: Message) -> None:
        self.consumer.seek(to_partition(request["to"]), request["to"]["offset"])

    async def set_paused(self, request: Message) -> None:
        change = self.consumer.pause if request["paused"] else self.consumer.resume
        change(*map(to_partition, request["partitions"]))

    async def commit(self, request: Message) -> None:
        await asyncio.wait_for(
            self.consumer.commit(build_offsets(request)), COMMIT_TIMEOUT_SECONDS
        )

    async def committed(self, request: Message) -> list[Message]:
        positions = []
        for fields in request["partitions"]:
            lookup = self.consumer.committed(to_partition(fields))
            offset = await asyncio.wait_for(lookup, request["timeout_ms"] / 1000)
            positions += [] if offset is None else [{**fields, "offset": offset}]
        return positions

    async def close(self, request: Message) -> None:
        self.batch_is_handled.set()
        clients = [it for it in (self.consumer, self.producer) if it is not None]
        await asyncio.gather(*(client.stop() for client in clients))


protocol.serve(Client)
