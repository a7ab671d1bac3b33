"""PostgreSQL access that the Python services share. The tables are in schema.sql."""

import os
import sys
import threading
import time
from collections.abc import Callable

import psycopg
from clients import (
    OUTPUT,
    commit_position,
    consume_messages,
    create_consumer,
    create_producer,
    exit_on_delivery_error,
)
from confluent_kafka import Message, Producer
from psycopg.rows import TupleRow

Connection = psycopg.Connection[TupleRow]


class Database:
    """One autocommit connection, which is replaced after an error."""

    def __init__(self) -> None:
        self.connection: Connection | None = None

    def try_call(self, call: Callable[[Connection], object]) -> bool:
        try:
            if self.connection is None or self.connection.closed:
                address = os.environ["ACKAUDIT_DEPENDENCY_DB"]
                url = f"postgresql://postgres@{address}/{os.environ['ACKAUDIT_TRIAL']}"
                self.connection = psycopg.connect(url, autocommit=True)
            call(self.connection)
        except psycopg.OperationalError as error:
            print(f"database call failed: {error}", file=sys.stderr)
            return False
        return True

    def retry_call(self, call: Callable[[Connection], object]) -> None:
        while not self.try_call(call):
            time.sleep(0.2)


def get_id(message: Message) -> int:
    return int(message.key() or b"")


def insert_inbox_row(connection: Connection, input_id: int) -> bool:
    """Returns whether `input_id` is new."""
    query = "insert into inbox values (%s) on conflict do nothing"
    return connection.execute(query, [input_id]).rowcount == 1


def consume_into_database(store: Callable[[Connection, int], object]) -> None:
    """Calls `store` with each input's id until it succeeds, and then commits the offset."""
    consumer = create_consumer()
    database = Database()

    def handle(message: Message) -> None:
        database.retry_call(lambda connection: store(connection, get_id(message)))
        commit_position(consumer)

    consume_messages(consumer, handle)


def store_with_outbox(connection: Connection, input_id: int) -> None:
    with connection.transaction():
        if insert_inbox_row(connection, input_id):
            connection.execute("insert into outbox values (%s)", [input_id])


def publish_outbox_rows(connection: Connection, producer: Producer) -> None:
    """Deletes the rows and publishes them. Outside a transaction, the delete is final at once."""
    for (input_id,) in connection.execute("delete from outbox returning id").fetchall():
        key = str(input_id)
        producer.produce(OUTPUT, "stored", key, on_delivery=exit_on_delivery_error)
    producer.flush()


def relay_in_transaction(connection: Connection, producer: Producer) -> None:
    with connection.transaction():
        publish_outbox_rows(connection, producer)


def start_relay(relay: Callable[[Connection, Producer], object]) -> None:
    """Calls `relay` twice a second on a background thread."""
    producer = create_producer()
    database = Database()

    def poll_outbox() -> None:
        while True:
            database.retry_call(lambda connection: relay(connection, producer))
            time.sleep(0.5)

    threading.Thread(target=poll_outbox, daemon=True).start()
