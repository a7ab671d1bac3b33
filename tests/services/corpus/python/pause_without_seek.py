"""Defect: pauses after a database error, and resumes without seeking to the failed record."""

import time

from clients import INPUT, commit_position, create_consumer, stopping
from confluent_kafka import Message
from database import Database, get_id

BACKOFF_S = 1

consumer = create_consumer()
database = Database()


def try_store(message: Message) -> bool:
    query = "insert into ledger values (%s)"
    return database.try_call(lambda it: it.execute(query, [get_id(message)]))


consumer.subscribe([INPUT])
resume_deadline: float | None = None
while not stopping.is_set():
    if resume_deadline is not None and time.monotonic() >= resume_deadline:
        consumer.resume(consumer.assignment())
        resume_deadline = None
    message = consumer.poll(0.2)
    if message is None or message.error() is not None:
        continue
    if try_store(message):
        commit_position(consumer)
    else:
        consumer.pause(consumer.assignment())
        resume_deadline = time.monotonic() + BACKOFF_S
consumer.close()
