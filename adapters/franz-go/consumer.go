package main

import (
	"context"
	"errors"
	"time"

	"ackaudit/protocol"
	"github.com/twmb/franz-go/pkg/kgo"
)

const commitTimeout = 5 * time.Second

type consumer struct {
	connection
	events        *protocol.Inbox
	groupID       string
	hasAutoCommit bool
	// maxPollRecords is the argument of PollRecords, where 0 is no limit.
	maxPollRecords int
	log            protocol.Logger
}

func newConsumer() protocol.Consumer {
	return &consumer{events: protocol.NewInbox(), hasAutoCommit: true}
}

func (c *consumer) Settings() protocol.Table {
	base := &c.connection
	return base.addCommonSettings(protocol.Table{
		"group.id":           protocol.BindText(&c.groupID),
		"enable.auto.commit": protocol.BindBoolean(&c.hasAutoCommit, "", "kgo.DisableAutoCommit(), kgo.BlockRebalanceOnPoll()"),
		"auto.offset.reset": base.bindChoice(map[string]choice{
			"earliest": {kgo.ConsumeResetOffset(kgo.NewOffset().AtStart()), "kgo.ConsumeResetOffset(kgo.NewOffset().AtStart())"},
			"latest":   {kgo.ConsumeResetOffset(kgo.NewOffset().AtEnd()), "kgo.ConsumeResetOffset(kgo.NewOffset().AtEnd())"},
			"none":     {kgo.ConsumeResetOffset(kgo.NoResetOffset()), "kgo.ConsumeResetOffset(kgo.NoResetOffset())"},
		}, nil),
		"isolation.level": base.bindChoice(map[string]choice{
			"read_uncommitted": {kgo.FetchIsolationLevel(kgo.ReadUncommitted()), "kgo.FetchIsolationLevel(kgo.ReadUncommitted())"},
			"read_committed":   {kgo.FetchIsolationLevel(kgo.ReadCommitted()), "kgo.FetchIsolationLevel(kgo.ReadCommitted())"},
		}, func() string {
			return []string{"read_uncommitted", "read_committed"}[c.client.OptValue(kgo.FetchIsolationLevel).(int8)]
		}),
		"max.poll.records":        protocol.BindInteger("PollRecords(ctx, %v)", &c.maxPollRecords, 0),
		"auto.commit.interval.ms": bindDuration(base, "AutoCommitInterval", kgo.AutoCommitInterval),
		"session.timeout.ms":      bindDuration(base, "SessionTimeout", kgo.SessionTimeout),
		"rebalance.timeout.ms":    bindDuration(base, "RebalanceTimeout", kgo.RebalanceTimeout),
		"heartbeat.interval.ms":   bindDuration(base, "HeartbeatInterval", kgo.HeartbeatInterval),
		"fetch.max.wait.ms":       bindDuration(base, "FetchMaxWait", kgo.FetchMaxWait),
	})
}

// Start leaves a group's client to Subscribe, since the topic is one of its options.
func (c *consumer) Start(log protocol.Logger) error {
	if c.log = log; c.groupID != "" {
		return nil
	}
	return c.connect(log)
}

func (c *consumer) Subscribe(topic string) error {
	report := func(kind string) func(context.Context, *kgo.Client, map[string][]int32) {
		return func(_ context.Context, _ *kgo.Client, partitions map[string][]int32) {
			c.events.AddEvent(kind, partitions)
		}
	}
	options := []kgo.Opt{kgo.ConsumerGroup(c.groupID), kgo.ConsumeTopics(topic), kgo.OnPartitionsAssigned(report("assigned"))}
	// With auto-commit, a revocation callback would replace the library's own, which commits.
	if !c.hasAutoCommit {
		options = append(options, kgo.DisableAutoCommit(), kgo.BlockRebalanceOnPoll(),
			kgo.OnPartitionsRevoked(report("revoked")), kgo.OnPartitionsLost(report("revoked")))
	}
	return c.connect(c.log, options...)
}

func (c *consumer) Assign(from protocol.Position) error {
	c.client.AddConsumePartitions(map[string]map[int32]kgo.Offset{from.Topic: {from.Partition: kgo.NewOffset().At(from.Offset)}})
	return nil
}

func (c *consumer) Poll(timeout time.Duration) ([]protocol.Polled, error) {
	c.client.AllowRebalance()
	ctx, cancel := context.WithTimeout(context.Background(), max(timeout, time.Millisecond))
	defer cancel()
	fetches := c.client.PollRecords(ctx, c.maxPollRecords)
	for _, failure := range fetches.Errors() {
		var dataLoss *kgo.ErrDataLoss
		var session *kgo.ErrGroupSession
		switch err := failure.Err; {
		case errors.Is(err, context.DeadlineExceeded):
		case errors.As(err, &dataLoss), errors.As(err, &session):
			// The library documents both as information, after which the client continues.
			c.log("%v", err)
		default:
			return nil, err
		}
	}
	polled := c.events.TakeEvents()
	fetches.EachRecord(func(record *kgo.Record) {
		polled = append(polled, protocol.NewRecord(record.Topic, record.Partition, record.Offset, record.Value))
	})
	return polled, nil
}

func (c *consumer) Commit(offsets []protocol.Position) error {
	var records []*kgo.Record
	for _, next := range offsets {
		records = append(records, &kgo.Record{Topic: next.Topic, Partition: next.Partition, Offset: next.Offset - 1, LeaderEpoch: -1})
	}
	ctx, cancel := context.WithTimeout(context.Background(), commitTimeout)
	defer cancel()
	return c.client.CommitRecords(ctx, records...)
}

func (c *consumer) SeekTo(to protocol.Position) {
	c.client.SetOffsets(map[string]map[int32]kgo.EpochOffset{to.Topic: {to.Partition: {Epoch: -1, Offset: to.Offset}}})
}

func (c *consumer) GetCommitted(partitions []protocol.TopicPartition) (positions []protocol.Position) {
	committed := c.client.CommittedOffsets()
	for _, each := range partitions {
		if next, isKnown := committed[each.Topic][each.Partition]; isKnown && next.Offset >= 0 {
			positions = append(positions, protocol.Position{TopicPartition: each, Offset: next.Offset})
		}
	}
	return positions
}

func (c *consumer) SetPaused(partitions map[string][]int32, isPaused bool) {
	if isPaused {
		c.client.PauseFetchPartitions(partitions)
	} else {
		c.client.ResumeFetchPartitions(partitions)
	}
}
