"""The `kafka_cluster` fixture, its marker and its command-line option."""

from collections.abc import Iterator

import pytest

from .cluster import KafkaCluster


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--ackaudit-target",
        choices=["embedded", "docker"],
        default="embedded",
        help="where the brokers of kafka_cluster run (default: embedded)",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "ackaudit(target, image, settings): the arguments of kafka_cluster"
    )


@pytest.fixture
def kafka_cluster(request: pytest.FixtureRequest) -> Iterator[KafkaCluster]:
    """A new cluster of three brokers, which stops after the test."""
    options = {"target": request.config.getoption("--ackaudit-target")}
    if marker := request.node.get_closest_marker("ackaudit"):
        options.update(marker.kwargs)
    with KafkaCluster(**options) as cluster:
        yield cluster
