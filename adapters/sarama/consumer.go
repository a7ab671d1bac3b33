package main

import (
	"context"
	"fmt"
	"sync/atomic"

	"ackaudit/protocol"
	"github.com/IBM/sarama"
)

// consumer is a ConsumerGroup with its handler if it has a group.id, and otherwise a Consumer.
type consumer struct {
	connection
	*protocol.Inbox
	groupID    string
	group      sarama.ConsumerGroup
	standalone sarama.Consumer
	// session is the current or the latest one.
	session atomic.Pointer[sarama.ConsumerGroupSession]
	ctx     context.Context
	cancel  context.CancelFunc
}

func (c *consumer) Settings() protocol.Table {
	config := &c.config.Consumer
	return c.addCommonSettings(protocol.Table{
		"group.id": protocol.BindText(&c.groupID),
		"enable.auto.commit": protocol.BindBoolean(&config.Offsets.AutoCommit.Enable,
			"Consumer.Offsets.AutoCommit.Enable = true", "Consumer.Offsets.AutoCommit.Enable = false"),
		"auto.offset.reset": protocol.BindChoice(&config.Offsets.Initial,
			protocol.NewChoice("earliest", "Consumer.Offsets.Initial = sarama.OffsetOldest", sarama.OffsetOldest),
			protocol.NewChoice("latest", "Consumer.Offsets.Initial = sarama.OffsetNewest", sarama.OffsetNewest)),
		"isolation.level": protocol.BindChoice(&config.IsolationLevel,
			protocol.NewChoice("read_uncommitted", "Consumer.IsolationLevel = sarama.ReadUncommitted", sarama.ReadUncommitted),
			protocol.NewChoice("read_committed", "Consumer.IsolationLevel = sarama.ReadCommitted", sarama.ReadCommitted)),
		"auto.commit.interval.ms": protocol.BindDuration("Consumer.Offsets.AutoCommit.Interval = %v", &config.Offsets.AutoCommit.Interval),
		"session.timeout.ms":      protocol.BindDuration("Consumer.Group.Session.Timeout = %v", &config.Group.Session.Timeout),
		"heartbeat.interval.ms":   protocol.BindDuration("Consumer.Group.Heartbeat.Interval = %v", &config.Group.Heartbeat.Interval),
		"rebalance.timeout.ms":    protocol.BindDuration("Consumer.Group.Rebalance.Timeout = %v", &config.Group.Rebalance.Timeout),
		"retry.backoff.ms":        protocol.BindDuration("Consumer.Retry.Backoff = %v", &config.Retry.Backoff),
		"retry.backoff.max.ms":    protocol.BindDuration("Consumer.Group.Rebalance.Retry.Backoff = %v", &config.Group.Rebalance.Retry.Backoff),
		"fetch.max.wait.ms":       protocol.BindDuration("Consumer.MaxWaitTime = %v", &config.MaxWaitTime),
	})
}

func (c *consumer) Validate() error {
	return c.config.Validate()
}

func (c *consumer) Start(protocol.Logger) (err error) {
	c.ctx, c.cancel = context.WithCancel(context.Background())
	if c.groupID == "" {
		c.standalone, err = sarama.NewConsumer(c.brokers, c.config)
	} else {
		c.group, err = sarama.NewConsumerGroup(c.brokers, c.groupID, c.config)
	}
	return err
}

// Subscribe runs the loop of the library's examples/consumergroup, which ends at the first error.
func (c *consumer) Subscribe(topic string) error {
	go func() {
		for c.ctx.Err() == nil {
			if err := c.group.Consume(c.ctx, []string{topic}, c); err != nil {
				c.Fail(err)
				return
			}
		}
	}()
	return nil
}

func (c *consumer) Setup(session sarama.ConsumerGroupSession) error {
	c.session.Store(&session)
	c.AddEvent("assigned", session.Claims())
	return nil
}

func (c *consumer) Cleanup(session sarama.ConsumerGroupSession) error {
	c.AddEvent("revoked", session.Claims())
	return nil
}

func (c *consumer) ConsumeClaim(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	for {
		select {
		case message, isOpen := <-claim.Messages():
			if !isOpen || !c.handleMessage(session.Context(), message) {
				return nil
			}
			if c.config.Consumer.Offsets.AutoCommit.Enable {
				session.MarkMessage(message, "")
			}
		case <-session.Context().Done():
			return nil
		}
	}
}

func (c *consumer) handleMessage(ctx context.Context, message *sarama.ConsumerMessage) bool {
	return c.Handle(ctx, protocol.NewRecord(message.Topic, message.Partition, message.Offset, message.Value))
}

func (c *consumer) Assign(from protocol.Position) error {
	partition, err := c.standalone.ConsumePartition(from.Topic, from.Partition, from.Offset)
	if err != nil {
		return err
	}
	context.AfterFunc(c.ctx, partition.AsyncClose)
	go func() {
		for message := range partition.Messages() {
			c.handleMessage(c.ctx, message)
		}
		c.Fail(fmt.Errorf("the consumer of partition %d has stopped", from.Partition))
	}()
	return nil
}

func (c *consumer) SetPaused(partitions map[string][]int32, isPaused bool) {
	if isPaused {
		c.standalone.Pause(partitions)
	} else {
		c.standalone.Resume(partitions)
	}
}

// Commit never fails, because ConsumerGroupSession.Commit returns nothing.
func (c *consumer) Commit(offsets []protocol.Position) error {
	session := *c.session.Load()
	for _, next := range offsets {
		session.MarkOffset(next.Topic, next.Partition, next.Offset, "")
	}
	session.Commit()
	return nil
}

func (c *consumer) getGroupMetadata() *sarama.ConsumerGroupMetadata {
	return sarama.NewConsumerGroupMetadataFromSession(*c.session.Load(), c.groupID, nil)
}

func (c *consumer) Close() {
	c.cancel()
	c.Release()
	if c.group != nil {
		c.group.Close()
	} else {
		c.standalone.Close()
	}
}
