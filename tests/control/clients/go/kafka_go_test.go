package clients

import (
	"testing"

	"github.com/segmentio/kafka-go"
)

func TestKafkaGo(t *testing.T) {
	const topic, group = "kafka-go", "kafka-go"
	ctx, client := t.Context(), &kafka.Client{Addr: kafka.TCP(getBrokers()...)}
	created, err := client.CreateTopics(ctx, &kafka.CreateTopicsRequest{
		Topics: []kafka.TopicConfig{{Topic: topic, NumPartitions: 1, ReplicationFactor: 3}},
	})
	requireNoError(t, err)
	requireNoError(t, created.Errors[topic])
	grown, err := client.CreatePartitions(ctx, &kafka.CreatePartitionsRequest{
		Topics: []kafka.TopicPartitionsConfig{{Name: topic, Count: 2}},
	})
	requireNoError(t, err)
	requireNoError(t, grown.Errors[topic])

	_, err = client.IncrementalAlterConfigs(ctx, &kafka.IncrementalAlterConfigsRequest{
		Resources: []kafka.IncrementalAlterConfigsRequestResource{{
			ResourceType: kafka.ResourceTypeTopic,
			ResourceName: topic,
			Configs:      []kafka.IncrementalAlterConfigsRequestConfig{{Name: "retention.ms", Value: retentionMs}},
		}},
	})
	requireNoError(t, err)
	configs, err := client.DescribeConfigs(ctx, &kafka.DescribeConfigsRequest{
		Resources: []kafka.DescribeConfigRequestResource{{
			ResourceType: kafka.ResourceTypeTopic, ResourceName: topic, ConfigNames: []string{"retention.ms"},
		}},
	})
	requireNoError(t, err)
	requireEqual(t, configs.Resources[0].ConfigEntries[0].ConfigValue, retentionMs)

	_, err = client.OffsetCommit(ctx, &kafka.OffsetCommitRequest{
		GroupID: group, GenerationID: -1, Topics: map[string][]kafka.OffsetCommit{topic: {{Offset: 2}}},
	})
	requireNoError(t, err)
	partitions := map[string][]int{topic: {0}}
	getCommittedOffset := func() int64 {
		offsets, err := client.OffsetFetch(ctx, &kafka.OffsetFetchRequest{GroupID: group, Topics: partitions})
		requireNoError(t, err)
		return offsets.Topics[topic][0].CommittedOffset
	}
	requireEqual(t, getCommittedOffset(), 2)
	_, err = client.OffsetDelete(ctx, &kafka.OffsetDeleteRequest{GroupID: group, Topics: partitions})
	requireNoError(t, err)
	requireEqual(t, getCommittedOffset(), -1)

	deleted, err := client.DeleteTopics(ctx, &kafka.DeleteTopicsRequest{Topics: []string{topic}})
	requireNoError(t, err)
	requireNoError(t, deleted.Errors[topic])
}
