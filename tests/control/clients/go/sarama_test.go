package clients

import (
	"testing"

	"github.com/IBM/sarama"
)

func TestSarama(t *testing.T) {
	const topic, group = "sarama", "sarama"
	config := sarama.NewConfig()
	config.Version = sarama.V3_6_0_0
	config.Producer.Return.Successes = true
	config.Producer.RequiredAcks = sarama.WaitForAll
	config.Producer.Partitioner = sarama.NewManualPartitioner
	client, err := sarama.NewClient(getBrokers(), config)
	requireNoError(t, err)
	admin, err := sarama.NewClusterAdminFromClient(client)
	requireNoError(t, err)
	defer admin.Close()

	detail := &sarama.TopicDetail{NumPartitions: 1, ReplicationFactor: 3}
	requireNoError(t, admin.CreateTopic(topic, detail, false))
	requireNoError(t, admin.CreatePartitions(topic, 2, nil, false))
	value := retentionMs
	change := map[string]sarama.IncrementalAlterConfigsEntry{"retention.ms": {Value: &value}}
	requireNoError(t, admin.IncrementalAlterConfig(sarama.TopicResource, topic, change, false))
	topics, err := admin.ListTopics()
	requireNoError(t, err)
	requireEqual(t, topics[topic].NumPartitions, 2)
	requireEqual(t, *topics[topic].ConfigEntries["retention.ms"], retentionMs)

	producer, err := sarama.NewSyncProducerFromClient(client)
	requireNoError(t, err)
	requireNoError(t, producer.SendMessages([]*sarama.ProducerMessage{{Topic: topic}, {Topic: topic}}))
	requireNoError(t, producer.Close())
	requireNoError(t, admin.DeleteRecords(topic, map[int32]int64{0: 1}))
	start, err := client.GetOffset(topic, 0, sarama.OffsetOldest)
	requireNoError(t, err)
	requireEqual(t, start, 1)

	manager, err := sarama.NewOffsetManagerFromClient(group, client)
	requireNoError(t, err)
	partition, err := manager.ManagePartition(topic, 0)
	requireNoError(t, err)
	partition.MarkOffset(2, "")
	manager.Commit()
	requireNoError(t, manager.Close())
	getCommittedOffset := func() int64 {
		offsets, err := admin.ListConsumerGroupOffsets(group, map[string][]int32{topic: {0}})
		requireNoError(t, err)
		return offsets.GetBlock(topic, 0).Offset
	}
	requireEqual(t, getCommittedOffset(), 2)
	requireNoError(t, admin.DeleteConsumerGroupOffset(group, topic, 0))
	requireEqual(t, getCommittedOffset(), -1)
	requireNoError(t, admin.DeleteTopic(topic))
}
