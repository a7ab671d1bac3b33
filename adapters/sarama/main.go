// The adapter for github.com/IBM/sarama.
package main

import (
	"maps"

	"ackaudit/protocol"
	"github.com/IBM/sarama"
)

func main() {
	protocol.Serve(protocol.Library{
		Name:         "sarama",
		Module:       "github.com/IBM/sarama",
		Capabilities: []string{"send", "transactions", "end_txn_retry", "send_offsets", "subscribe", "assign", "commit", "set_paused"},
		Timers: map[string]map[string]any{
			// It retries three times, which a shorter backoff would use up before any failover.
			"producer": {"retry.backoff.ms": nil},
			"consumer": {"rebalance.timeout.ms": 2000, "retry.backoff.ms": 200},
		},
		NewProducer: func() protocol.Producer { return &producer{connection: newConnection()} },
		NewConsumer: func() protocol.Consumer {
			return &consumer{connection: newConnection(), Inbox: protocol.NewInbox()}
		},
	})
}

// connection is the configuration that producers and consumers have in common.
type connection struct {
	config  *sarama.Config
	brokers []string
}

func newConnection() connection {
	return connection{config: sarama.NewConfig()}
}

func (c *connection) addCommonSettings(table protocol.Table) protocol.Table {
	maps.Copy(table, protocol.Table{
		"bootstrap.servers":                  protocol.BindList(&c.brokers),
		"client.id":                          protocol.BindText(&c.config.ClientID),
		"socket.timeout.ms":                  protocol.BindDuration("Net.ReadTimeout = %v", &c.config.Net.ReadTimeout),
		"socket.connection.setup.timeout.ms": protocol.BindDuration("Net.DialTimeout = %v", &c.config.Net.DialTimeout),
		"metadata.max.age.ms":                protocol.BindDuration("Metadata.RefreshFrequency = %v", &c.config.Metadata.RefreshFrequency),
	})
	return table
}
