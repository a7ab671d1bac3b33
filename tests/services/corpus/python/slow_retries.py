"""Defect: drops a record after ten attempts, which take longer than a default outage."""

import time

from clients import INPUT, commit_position, create_consumer, stopping
from confluent_kafka import Message
from database import Database, get_id

BACKOFF_S = 1.2
MAX_ATTEMPTS = 10

consumer = create_consumer()
database = Database()


def store(message: Message) -> None:
    query = "insert into ledger values (%s)"
    for _ in range(MAX_ATTEMPTS):
        if database.try_call(lambda it: it.execute(query, [get_id(message)])):
            return
        time.sleep(BACKOFF_S)


consumer.subscribe([INPUT])
while not stopping.is_set():
    message = consumer.poll(0.2)
    if message is not None and message.error() is None:
        store(message)
        commit_position(consumer)
consumer.close()
