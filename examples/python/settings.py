"""Settings that both services share. Every timer keeps its default."""

import os

Settings = dict[str, str | int | bool]

PRODUCER: Settings = {"bootstrap.servers": os.environ["ACKAUDIT_BOOTSTRAP"]}

CONSUMER: Settings = {
    **PRODUCER,
    "group.id": os.environ["ACKAUDIT_GROUP"],
    "auto.offset.reset": "earliest",
}
