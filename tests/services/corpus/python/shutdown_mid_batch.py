"""Defect: SIGTERM ends the loop over a batch, and the commit still covers the whole batch."""

from clients import (
    consume_batches,
    create_consumer,
    create_producer,
    stopping,
    write_outputs,
)
from confluent_kafka import Message

producer = create_producer()


def handle(batch: list[Message]) -> None:
    for message in batch:
        if stopping.is_set():
            break
        write_outputs(producer, [message])


consume_batches(create_consumer(), handle, linger_s=0.5)
