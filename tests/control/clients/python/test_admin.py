"""The admin clients of kafka-python and aiokafka, against the embedded broker."""

import asyncio

import aiokafka
import aiokafka.admin
import kafka
import kafka.admin
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from pytest_ackaudit import KafkaCluster

RETENTION_MS = "172800000"


def test_kafka_python(kafka_cluster: KafkaCluster) -> None:
    servers = kafka_cluster.bootstrap_servers
    admin = kafka.KafkaAdminClient(bootstrap_servers=servers)
    admin.create_topics({"orders": {"num_partitions": 1, "replication_factor": 3}})
    admin.create_partitions({"orders": 2})
    assert len(admin.describe_topics(["orders"])[0]["partitions"]) == 2

    topic = kafka.admin.ConfigResource(
        "TOPIC", "orders", {"retention.ms": RETENTION_MS}
    )
    admin.alter_configs([topic])
    configs = admin.describe_configs([topic])["topic"]["orders"]
    assert configs["retention.ms"]["value"] == RETENTION_MS

    partition = kafka.TopicPartition("orders", 0)
    producer = kafka.KafkaProducer(bootstrap_servers=servers)
    producer.send("orders", b"order", partition=0).get()
    producer.close()
    assert len(admin.describe_producers([partition])[partition].active_producers) == 1
    assert admin.delete_records({partition: 1})[partition]["low_watermark"] == 1

    admin.alter_group_offsets(
        "billing", {partition: kafka.OffsetAndMetadata(1, "", -1)}
    )
    assert admin.list_group_offsets("billing")["billing"][partition].offset == 1
    admin.delete_group_offsets("billing", [partition])
    assert admin.list_group_offsets("billing")["billing"] == {}

    admin.delete_topics(["orders"])
    assert "orders" not in admin.list_topics()
    admin.close()
    assert kafka_cluster.get_lost_writes().count == 0


def test_aiokafka(kafka_cluster: KafkaCluster) -> None:
    asyncio.run(run_aiokafka_calls(kafka_cluster.bootstrap_servers))
    assert kafka_cluster.get_lost_writes().count == 0


async def run_aiokafka_calls(servers: str) -> None:
    admin = aiokafka.admin.AIOKafkaAdminClient(bootstrap_servers=servers)
    await admin.start()
    await admin.create_topics([aiokafka.admin.NewTopic("orders", 1, 3)])
    await admin.create_partitions({"orders": aiokafka.admin.NewPartitions(2)})
    assert len((await admin.describe_topics(["orders"]))[0]["partitions"]) == 2

    settings = {"retention.ms": RETENTION_MS}
    topic = ConfigResource(ConfigResourceType.TOPIC, "orders", settings)
    await admin.alter_configs([topic])
    configs = (await admin.describe_configs([topic]))[0].to_object()
    entry = configs["resources"][0]["config_entries"][0]
    assert entry["config_value"] == RETENTION_MS

    async with aiokafka.AIOKafkaProducer(
        bootstrap_servers=servers, acks="all"
    ) as producer:
        await producer.send_and_wait("orders", b"order", partition=0)
    partition = aiokafka.TopicPartition("orders", 0)
    deletion = {partition: aiokafka.admin.RecordsToDelete(1)}
    assert await admin.delete_records(deletion) == {partition: 1}

    await admin.delete_topics(["orders"])
    assert "orders" not in await admin.list_topics()
    await admin.close()
