"""The orders API done right: the order and its event commit in one database transaction.

A relay publishes the outbox, and deletes a row only after Kafka has acknowledged it. A crash
between the two publishes the event again, so consumers must deduplicate by the order's id.
"""

import json
import os
import threading
import time

import psycopg
from confluent_kafka import KafkaError, KafkaException, Producer
from flask import Flask, request
from psycopg.rows import TupleRow

DATABASE_URL = os.environ["DATABASE_URL"]
POLL_INTERVAL_S = 0.25

app = Flask(__name__)
producer = Producer(
    {"bootstrap.servers": os.environ["KAFKA_BROKERS"], "enable.idempotence": True}
)


@app.post("/orders")
def create_order() -> tuple[str, int]:
    order = request.get_json(force=True)
    with psycopg.connect(DATABASE_URL) as connection:
        connection.execute("insert into orders values (%(id)s, %(item)s)", order)
        connection.execute(
            "insert into outbox (key, event) values (%s, %s)",
            [str(order["id"]), json.dumps(order)],
        )
    return "", 201


def publish_outbox(connection: psycopg.Connection[TupleRow]) -> None:
    """An exception or a crash rolls the delete back, and the rows are published again."""
    errors: list[KafkaError | None] = []
    with connection.transaction():
        for key, event in connection.execute("delete from outbox returning key, event"):
            producer.produce(
                os.environ["EVENTS_TOPIC"],
                event,
                key,
                on_delivery=lambda error, _: errors.append(error),
            )
        producer.flush()
        for error in errors:
            if error is not None:
                raise KafkaException(error)


def run_relay() -> None:
    while True:
        try:
            with psycopg.connect(DATABASE_URL, autocommit=True) as connection:
                while True:
                    publish_outbox(connection)
                    time.sleep(POLL_INTERVAL_S)
        except (psycopg.Error, KafkaException) as error:
            app.logger.warning("relay failed, retrying: %s", error)
            time.sleep(POLL_INTERVAL_S)


threading.Thread(target=run_relay, daemon=True).start()
