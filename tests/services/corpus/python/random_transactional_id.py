"""Correct: each process has a new transactional id, and the group metadata fences zombies."""

import uuid

from clients import create_consumer, create_producer
from transactions import consume_transactionally

producer = create_producer({"transactional.id": str(uuid.uuid4())})
consume_transactionally(create_consumer(), producer)
