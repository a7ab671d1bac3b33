// The adapter for github.com/segmentio/kafka-go.
package main

import "ackaudit/protocol"

func main() {
	protocol.Serve(protocol.Library{
		Name:         "kafka-go",
		Module:       "github.com/segmentio/kafka-go",
		Capabilities: []string{"send", "subscribe", "assign", "commit", "commit_result"},
		Timers: map[string]map[string]any{
			// MetadataTTL is also the timeout of each Metadata request.
			"producer": {"linger.ms": 5, "metadata.max.age.ms": 1500, "retry.backoff.max.ms": 500},
			"consumer": {
				// An interval would make commits asynchronous, which is not the default.
				"auto.commit.interval.ms": nil,
				// MaxWait is also the timeout of each Fetch request.
				"fetch.max.wait.ms":    1500,
				"rebalance.timeout.ms": 2000,
				"retry.backoff.ms":     200,
			},
		},
		NewProducer: newProducer,
		NewConsumer: newConsumer,
	})
}
