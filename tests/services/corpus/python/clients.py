"""Clients and loops that the Python services share. Every Kafka timer keeps its default."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable

from confluent_kafka import Consumer, KafkaError, KafkaException, Message, Producer

BOOTSTRAP = os.environ["ACKAUDIT_BOOTSTRAP"]
GROUP = os.environ["ACKAUDIT_GROUP"]
INPUT = os.environ["ACKAUDIT_INPUT"]
OUTPUT = os.environ["ACKAUDIT_OUTPUT"]

Config = dict[str, str | bool]

stopping = threading.Event()
signal.signal(signal.SIGTERM, lambda *_: stopping.set())


def create_consumer(overrides: Config | None = None) -> Consumer:
    config: Config = {
        "bootstrap.servers": BOOTSTRAP,
        "group.id": GROUP,
        "auto.offset.reset": "earliest",
        "enable.auto.commit": False,
    }
    return Consumer(config | (overrides or {}))


def create_producer(overrides: Config | None = None) -> Producer:
    config: Config = {"bootstrap.servers": BOOTSTRAP, "enable.idempotence": True}
    return Producer(config | (overrides or {}))


def exit_on_delivery_error(error: KafkaError | None, _: Message) -> None:
    """Ends the process without a commit, so that its successor reads the input again."""
    if error is not None:
        print(f"delivery failed: {error}", file=sys.stderr, flush=True)
        os._exit(1)


def send_output(producer: Producer, message: Message) -> None:
    value = (message.value() or b"").upper()
    producer.produce(OUTPUT, value, message.key(), on_delivery=exit_on_delivery_error)


def write_outputs(producer: Producer, messages: Iterable[Message]) -> None:
    """Returns once the brokers have acknowledged an output for each message."""
    for message in messages:
        send_output(producer, message)
    producer.flush()


def commit_position(consumer: Consumer) -> bool:
    """Commits every message that a poll has returned. Returns whether the commit succeeded."""
    try:
        offsets = consumer.commit(asynchronous=False)
    except KafkaException as error:
        print(f"commit failed: {error}", file=sys.stderr)
        return False
    return all(offset.error is None for offset in offsets)


def consume_messages(consumer: Consumer, handle: Callable[[Message], object]) -> None:
    """Calls `handle` for each message until SIGTERM. An exception skips `consumer.close`."""
    consumer.subscribe([INPUT])
    while not stopping.is_set():
        message = consumer.poll(0.2)
        if message is not None and message.error() is None:
            handle(message)
    consumer.close()


def consume_batches(
    consumer: Consumer, handle: Callable[[list[Message]], object], linger_s: float = 0.2
) -> None:
    """Calls `handle` for each batch, and commits after it, until SIGTERM."""
    consumer.subscribe([INPUT])
    while not stopping.is_set():
        messages = consumer.consume(100, linger_s)
        if batch := [message for message in messages if message.error() is None]:
            handle(batch)
            commit_position(consumer)
    consumer.close()
