package main

import (
	"context"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"ackaudit/protocol"
	"github.com/segmentio/kafka-go"
)

const commitTimeout = 5 * time.Second

// consumer reads with ReadMessage if enable.auto.commit is true, and otherwise with FetchMessage.
type consumer struct {
	*protocol.Inbox
	config        kafka.ReaderConfig
	hasAutoCommit bool
	// readers has the group's reader, or one for each assigned partition.
	readers    []*kafka.Reader
	assignment atomic.Pointer[map[string][]int32]
	ctx        context.Context
	cancel     context.CancelFunc
}

// newConsumer spells out the defaults that the library applies to zero values.
func newConsumer() protocol.Consumer {
	dialer := *kafka.DefaultDialer
	return &consumer{Inbox: protocol.NewInbox(), hasAutoCommit: true, config: kafka.ReaderConfig{
		Dialer:            &dialer,
		StartOffset:       kafka.FirstOffset,
		SessionTimeout:    30 * time.Second,
		RebalanceTimeout:  30 * time.Second,
		HeartbeatInterval: 3 * time.Second,
		JoinGroupBackoff:  5 * time.Second,
		MaxWait:           10 * time.Second,
		ReadBatchTimeout:  10 * time.Second,
	}}
}

func (c *consumer) Settings() protocol.Table {
	return protocol.Table{
		"bootstrap.servers":  protocol.BindList(&c.config.Brokers),
		"client.id":          protocol.BindText(&c.config.Dialer.ClientID),
		"group.id":           protocol.BindText(&c.config.GroupID),
		"enable.auto.commit": protocol.BindBoolean(&c.hasAutoCommit, "ReadMessage", "FetchMessage, then CommitMessages"),
		"auto.offset.reset": protocol.BindChoice(&c.config.StartOffset,
			protocol.NewChoice("earliest", "StartOffset: kafka.FirstOffset", kafka.FirstOffset),
			protocol.NewChoice("latest", "StartOffset: kafka.LastOffset", kafka.LastOffset)),
		"isolation.level": protocol.BindChoice(&c.config.IsolationLevel,
			protocol.NewChoice("read_uncommitted", "IsolationLevel: kafka.ReadUncommitted", kafka.ReadUncommitted),
			protocol.NewChoice("read_committed", "IsolationLevel: kafka.ReadCommitted", kafka.ReadCommitted)),
		"auto.commit.interval.ms":            protocol.BindDuration("CommitInterval: %v", &c.config.CommitInterval),
		"session.timeout.ms":                 protocol.BindDuration("SessionTimeout: %v", &c.config.SessionTimeout),
		"rebalance.timeout.ms":               protocol.BindDuration("RebalanceTimeout: %v", &c.config.RebalanceTimeout),
		"heartbeat.interval.ms":              protocol.BindDuration("HeartbeatInterval: %v", &c.config.HeartbeatInterval),
		"retry.backoff.ms":                   protocol.BindDuration("JoinGroupBackoff: %v", &c.config.JoinGroupBackoff),
		"fetch.max.wait.ms":                  protocol.BindDuration("MaxWait: %v", &c.config.MaxWait),
		"request.timeout.ms":                 protocol.BindDuration("ReadBatchTimeout: %v", &c.config.ReadBatchTimeout),
		"socket.connection.setup.timeout.ms": protocol.BindDuration("Dialer.Timeout: %v", &c.config.Dialer.Timeout),
	}
}

func (c *consumer) Validate() error {
	return nil
}

func (c *consumer) Start(log protocol.Logger) error {
	c.config.ErrorLogger = kafka.LoggerFunc(log)
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return nil
}

func (c *consumer) Subscribe(topic string) error {
	config := c.config
	config.Topic, config.Logger = topic, kafka.LoggerFunc(c.observeAssignment)
	reader := kafka.NewReader(config)
	c.readers = append(c.readers, reader)
	if c.hasAutoCommit {
		go c.readMessages(reader.ReadMessage)
	} else {
		go c.readMessages(reader.FetchMessage)
	}
	return nil
}

// observeAssignment finds rebalances in the Reader's log, since the Reader has no callback for
// them. The line's argument is a map whose keys are private structs of a topic and a partition.
func (c *consumer) observeAssignment(format string, arguments ...any) {
	if !strings.HasPrefix(format, "subscribed to topics and partitions") {
		return
	}
	assignment := map[string][]int32{}
	for _, key := range reflect.ValueOf(arguments[0]).MapKeys() {
		topic := key.Field(0).String()
		assignment[topic] = append(assignment[topic], int32(key.Field(1).Int()))
	}
	if previous := c.assignment.Swap(&assignment); previous != nil {
		c.AddEvent("revoked", *previous)
	}
	c.AddEvent("assigned", assignment)
}

func (c *consumer) Assign(from protocol.Position) error {
	config := c.config
	config.Topic, config.Partition = from.Topic, int(from.Partition)
	reader := kafka.NewReader(config)
	c.readers = append(c.readers, reader)
	if err := reader.SetOffset(from.Offset); err != nil {
		return err
	}
	go c.readMessages(reader.ReadMessage)
	return nil
}

// readMessages is the loop of the library's README, which ends at the first error.
func (c *consumer) readMessages(read func(context.Context) (kafka.Message, error)) {
	for c.ctx.Err() == nil {
		assignment := c.assignment.Load()
		message, err := read(c.ctx)
		if err != nil {
			c.Fail(err)
			return
		}
		c.Handle(c.ctx, protocol.NewRecord(message.Topic, int32(message.Partition), message.Offset, message.Value))
		// The message may predate a rebalance that was reported before it.
		if current := c.assignment.Load(); assignment != nil && current != assignment {
			c.AddEvent("assigned", *current)
		}
	}
}

func (c *consumer) Commit(offsets []protocol.Position) error {
	var messages []kafka.Message
	for _, next := range offsets {
		messages = append(messages, kafka.Message{Topic: next.Topic, Partition: int(next.Partition), Offset: next.Offset - 1})
	}
	ctx, cancel := context.WithTimeout(c.ctx, commitTimeout)
	defer cancel()
	return c.readers[0].CommitMessages(ctx, messages...)
}

func (c *consumer) Close() {
	c.cancel()
	c.Release()
	for _, reader := range c.readers {
		reader.Close()
	}
}
