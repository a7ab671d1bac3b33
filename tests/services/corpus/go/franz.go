package main

import (
	"bytes"
	"context"
	"log"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

func newClient(commitMode kgo.Opt) *kgo.Client {
	client, err := kgo.NewClient(
		kgo.SeedBrokers(brokers...),
		kgo.ConsumerGroup(group),
		kgo.ConsumeTopics(inputTopic),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		commitMode,
	)
	exitOnError(err)
	return client
}

func newOutput(input *kgo.Record) *kgo.Record {
	return &kgo.Record{Topic: outputTopic, Key: input.Key, Value: bytes.ToUpper(input.Value)}
}

// Correct: every tenth id fails validation and becomes a dead letter. The commit follows the
// acknowledgements from both topics.
func runDeadLetters(ctx context.Context) {
	client := newClient(kgo.DisableAutoCommit())
	defer client.Close()
	for ctx.Err() == nil {
		inputs := client.PollFetches(ctx).Records()
		var outputs []*kgo.Record
		for _, input := range inputs {
			output := newOutput(input)
			if id, err := strconv.Atoi(string(input.Key)); err != nil || id%10 == 0 {
				output.Topic, output.Value = deadLetterTopic, input.Value
			}
			outputs = append(outputs, output)
		}
		exitOnError(client.ProduceSync(context.Background(), outputs...).FirstErr())
		if err := client.CommitRecords(context.Background(), inputs...); err != nil {
			log.Printf("commit failed: %v", err)
		}
	}
}

// Defect: each worker marks its own record, which also commits the unfinished ones before it.
func runUnorderedMarks(ctx context.Context) {
	const workerCount = 16
	client := newClient(kgo.AutoCommitMarks())
	defer client.Close()
	inputs := make(chan *kgo.Record)
	var workers sync.WaitGroup
	for range workerCount {
		workers.Go(func() {
			for input := range inputs {
				// Stands for a remote call with a long-tailed latency.
				time.Sleep(time.Duration(rand.ExpFloat64() * float64(150*time.Millisecond)))
				exitOnError(client.ProduceSync(context.Background(), newOutput(input)).FirstErr())
				client.MarkCommitRecords(input)
			}
		})
	}
	for ctx.Err() == nil {
		client.PollFetches(ctx).EachRecord(func(input *kgo.Record) { inputs <- input })
	}
	close(inputs)
	workers.Wait()
}
