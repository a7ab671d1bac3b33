"""A Kafka cluster that takes faults, for tests."""

from .cluster import (
    ControlError,
    Fault,
    KafkaCluster,
    LostRecord,
    LostWrites,
    Partition,
)

__all__ = [
    "ControlError",
    "Fault",
    "KafkaCluster",
    "LostRecord",
    "LostWrites",
    "Partition",
]
