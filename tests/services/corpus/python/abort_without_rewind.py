"""Defect: after an abort the consumer keeps its position, so the batch is skipped."""

import os

from clients import GROUP, create_consumer, create_producer
from transactions import consume_transactionally

transactional_id = f"{GROUP}-{os.environ['ACKAUDIT_INSTANCE']}"
consume_transactionally(
    create_consumer(),
    create_producer({"transactional.id": transactional_id}),
    on_abort=lambda _, batch: print(f"aborted {len(batch)} records"),
)
