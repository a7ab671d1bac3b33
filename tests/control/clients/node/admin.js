// The admin client of kafkajs, against the brokers in BOOTSTRAP_SERVERS.
import assert from "node:assert/strict";
import kafkajs from "kafkajs";

const { Kafka, ConfigResourceTypes, Partitioners } = kafkajs;
const topic = "orders";
const groupId = "billing";
const kafka = new Kafka({ brokers: (process.env.BOOTSTRAP_SERVERS ?? "").split(",") });
const admin = kafka.admin();
await admin.connect();
assert.equal((await admin.describeCluster()).brokers.length, 3);

assert.ok(await admin.createTopics({ topics: [{ topic, numPartitions: 1, replicationFactor: 3 }] }));
await admin.createPartitions({ topicPartitions: [{ topic, count: 2 }] });
assert.equal((await admin.fetchTopicMetadata({ topics: [topic] })).topics[0].partitions.length, 2);

const resource = { type: ConfigResourceTypes.TOPIC, name: topic };
const configEntries = [{ name: "retention.ms", value: "172800000" }];
await admin.alterConfigs({ validateOnly: false, resources: [{ ...resource, configEntries }] });
const configs = await admin.describeConfigs({
  includeSynonyms: false,
  resources: [{ ...resource, configNames: ["retention.ms"] }],
});
assert.equal(configs.resources[0].configEntries[0].configValue, "172800000");

const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
await producer.connect();
await producer.send({ topic, messages: ["a", "b", "c"].map((value) => ({ value, partition: 0 })) });
await producer.disconnect();
await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: "2" }] });
const offsets = (await admin.fetchTopicOffsets(topic)).find(({ partition }) => partition === 0);
assert.deepEqual([offsets?.low, offsets?.high], ["2", "3"]);

await admin.setOffsets({ groupId, topic, partitions: [{ partition: 0, offset: "3" }] });
const [committed] = await admin.fetchOffsets({ groupId, topics: [topic] });
assert.equal(committed.partitions.find(({ partition }) => partition === 0)?.offset, "3");
assert.equal((await admin.describeGroups([groupId])).groups[0].state, "Empty");
await admin.deleteGroups([groupId]);
assert.deepEqual((await admin.listGroups()).groups, []);

await admin.deleteTopics({ topics: [topic] });
assert.ok(!(await admin.listTopics()).includes(topic));
await admin.disconnect();
