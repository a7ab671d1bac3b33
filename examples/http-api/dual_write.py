"""The orders API as it is usually written: it stores the order, and then publishes an event.

produce() only queues the event. If the process dies or the write fails, the client has its 201,
the order exists, and no event is ever published.
"""

import json
import os

import psycopg
from confluent_kafka import Producer
from flask import Flask, request

app = Flask(__name__)
producer = Producer({"bootstrap.servers": os.environ["KAFKA_BROKERS"]})


@app.post("/orders")
def create_order() -> tuple[str, int]:
    order = request.get_json(force=True)
    with psycopg.connect(os.environ["DATABASE_URL"]) as connection:
        connection.execute("insert into orders values (%(id)s, %(item)s)", order)
    producer.produce(os.environ["EVENTS_TOPIC"], json.dumps(order), str(order["id"]))
    producer.poll(0)
    return "", 201
