"""Defect: auto-commit is still on, and commits inputs whose transaction is open."""

import os

from clients import GROUP, create_consumer, create_producer
from transactions import consume_transactionally

transactional_id = f"{GROUP}-{os.environ['ACKAUDIT_INSTANCE']}"
consume_transactionally(
    create_consumer({"enable.auto.commit": True}),
    create_producer({"transactional.id": transactional_id}),
)
