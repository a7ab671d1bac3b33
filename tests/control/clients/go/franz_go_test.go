package clients

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
)

func TestFranzGo(t *testing.T) {
	const topic, group, transactionalID = "franz-go", "franz-go", "franz-go"
	ctx := t.Context()
	client, err := kgo.NewClient(kgo.SeedBrokers(getBrokers()...), kgo.TransactionalID(transactionalID))
	requireNoError(t, err)
	defer client.Close()
	admin := kadm.NewClient(client)

	_, err = admin.CreateTopic(ctx, 1, 3, nil, topic)
	requireNoError(t, err)
	change := []kadm.AlterConfig{{Name: "retention.ms", Value: kadm.StringPtr(retentionMs)}}
	altered, err := admin.AlterTopicConfigs(ctx, change, topic)
	requireNoError(t, err)
	requireNoError(t, altered[0].Err)

	requireNoError(t, client.BeginTransaction())
	requireNoError(t, client.ProduceSync(ctx, &kgo.Record{Topic: topic}).FirstErr())
	listed, err := admin.ListTransactions(ctx, nil, []string{"Ongoing"})
	requireNoError(t, err)
	described, err := admin.DescribeTransactions(ctx, transactionalID)
	requireNoError(t, err)
	requireEqual(t, described[transactionalID].State, "Ongoing")
	producers, err := admin.DescribeProducers(ctx, kadm.TopicsSet{topic: {0: {}}})
	requireNoError(t, err)
	requireEqual(t, producers.SortedProducers()[0].ProducerID, listed[transactionalID].ProducerID)
	requireNoError(t, client.EndTransaction(ctx, kgo.TryCommit))

	var offsets kadm.Offsets
	offsets.AddOffset(topic, 0, 1, -1)
	_, err = admin.DeleteRecords(ctx, offsets)
	requireNoError(t, err)
	starts, err := admin.ListStartOffsets(ctx, topic)
	requireNoError(t, err)
	requireEqual(t, starts[topic][0].Offset, 1)

	requireNoError(t, admin.CommitAllOffsets(ctx, group, offsets))
	_, err = admin.DeleteOffsets(ctx, group, offsets.TopicsSet())
	requireNoError(t, err)
	committed, err := admin.FetchOffsets(ctx, group)
	requireNoError(t, err)
	requireEqual(t, len(committed), 0)
	_, err = admin.DeleteTopic(ctx, topic)
	requireNoError(t, err)
}
