package main

import (
	"context"
	"errors"
	"strconv"

	"ackaudit/protocol"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

// idempotentMaxInFlight is the fixed limit of an idempotent producer.
const idempotentMaxInFlight = "5"

type producer struct {
	connection
	// maxInFlight is the value that was asked for, if any.
	maxInFlight string
}

func (p *producer) Settings() protocol.Table {
	c := &p.connection
	inFlight := bindInteger(c, "MaxProduceRequestsInflightPerBroker", kgo.MaxProduceRequestsInflightPerBroker)
	return c.addCommonSettings(protocol.Table{
		"acks": c.bindChoice(map[string]choice{
			"0":   {kgo.RequiredAcks(kgo.NoAck()), "kgo.RequiredAcks(kgo.NoAck())"},
			"1":   {kgo.RequiredAcks(kgo.LeaderAck()), "kgo.RequiredAcks(kgo.LeaderAck())"},
			"all": {kgo.RequiredAcks(kgo.AllISRAcks()), "kgo.RequiredAcks(kgo.AllISRAcks())"},
		}, p.getAcks),
		"enable.idempotence": c.bindChoice(map[string]choice{
			"true":  {},
			"false": {kgo.DisableIdempotentWrite(), "kgo.DisableIdempotentWrite()"},
		}, func() string { return strconv.FormatBool(p.isIdempotent()) }),
		"max.in.flight.requests.per.connection": {
			Set: func(value string) (string, error) {
				p.maxInFlight = value
				return inFlight.Set(value)
			},
			Get: func() string {
				if p.isIdempotent() {
					return idempotentMaxInFlight
				}
				return inFlight.Get()
			},
		},
		"retries":                bindInteger(c, "RecordRetries", kgo.RecordRetries),
		"linger.ms":              bindDuration(c, "ProducerLinger", kgo.ProducerLinger),
		"request.timeout.ms":     bindDuration(c, "ProduceRequestTimeout", kgo.ProduceRequestTimeout),
		"transactional.id":       bindText(c, kgo.TransactionalID),
		"transaction.timeout.ms": bindDuration(c, "TransactionTimeout", kgo.TransactionTimeout),
	})
}

func (p *producer) getAcks() string {
	names := map[any]string{kgo.NoAck(): "0", kgo.LeaderAck(): "1", kgo.AllISRAcks(): "all"}
	return names[p.client.OptValue(kgo.RequiredAcks)]
}

func (p *producer) isIdempotent() bool {
	return p.client.OptValue(kgo.DisableIdempotentWrite) == false
}

func (p *producer) Validate() error {
	err := p.connection.Validate()
	if err == nil && p.maxInFlight != "" && p.isIdempotent() {
		return errors.New("max.in.flight.requests.per.connection has no effect on its idempotent producer")
	}
	return err
}

func (p *producer) Start(log protocol.Logger) error {
	return p.connect(log, kgo.RecordPartitioner(kgo.BasicConsistentPartitioner(createPartitioner)))
}

// createPartitioner hashes the key, as the default partitioner does, of a record with no partition.
func createPartitioner(topic string) func(*kgo.Record, int) int {
	byKey := kgo.StickyKeyPartitioner(nil).ForTopic(topic)
	return func(record *kgo.Record, partitionCount int) int {
		if record.Partition >= 0 {
			return int(record.Partition)
		}
		return byKey.Partition(record, partitionCount)
	}
}

func (p *producer) Send(record *protocol.Outgoing) error {
	native := &kgo.Record{Topic: record.Topic, Partition: record.Partition, Key: record.Key, Value: record.Value}
	p.client.Produce(context.Background(), native, func(sent *kgo.Record, err error) {
		if p.getAcks() == "0" {
			sent.Offset = -1
		}
		record.Report(sent.Partition, sent.Offset, err)
	})
	return nil
}

func (p *producer) InitTransactions() error {
	_, _, err := p.client.ProducerID(context.Background())
	return err
}

func (p *producer) Begin() error {
	return p.client.BeginTransaction()
}

func (p *producer) CommitTransaction() error {
	err := p.client.EndTransaction(context.Background(), kgo.TryCommit)
	if errors.Is(err, kerr.OperationNotAttempted) || errors.Is(err, kerr.TransactionAbortable) {
		return protocol.WithRemedy(err, protocol.Abort)
	}
	return err
}

func (p *producer) AbortTransaction() error {
	if err := p.client.AbortBufferedRecords(context.Background()); err != nil {
		return err
	}
	return p.client.EndTransaction(context.Background(), kgo.TryAbort)
}
