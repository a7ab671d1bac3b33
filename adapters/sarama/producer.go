package main

import (
	"errors"
	"time"

	"ackaudit/protocol"
	"github.com/IBM/sarama"
)

type producer struct {
	connection
	inner sarama.AsyncProducer
}

func (p *producer) Settings() protocol.Table {
	config := &p.config.Producer
	return p.addCommonSettings(protocol.Table{
		"acks": protocol.BindChoice(&config.RequiredAcks,
			protocol.NewChoice("0", "Producer.RequiredAcks = sarama.NoResponse", sarama.NoResponse),
			protocol.NewChoice("1", "Producer.RequiredAcks = sarama.WaitForLocal", sarama.WaitForLocal),
			protocol.NewChoice("all", "Producer.RequiredAcks = sarama.WaitForAll", sarama.WaitForAll)),
		"enable.idempotence":                    protocol.BindBoolean(&config.Idempotent, "Producer.Idempotent = true", "Producer.Idempotent = false"),
		"max.in.flight.requests.per.connection": protocol.BindInteger("Net.MaxOpenRequests = %v", &p.config.Net.MaxOpenRequests, 0),
		"retries":                               protocol.BindInteger("Producer.Retry.Max = %v", &config.Retry.Max, 0),
		"batch.num.messages":                    protocol.BindInteger("Producer.Flush.MaxMessages = %v", &config.Flush.MaxMessages, 0),
		"linger.ms":                             protocol.BindDuration("Producer.Flush.Frequency = %v", &config.Flush.Frequency),
		"request.timeout.ms":                    protocol.BindDuration("Producer.Timeout = %v", &config.Timeout),
		"retry.backoff.ms":                      protocol.BindDuration("Producer.Retry.Backoff = %v", &config.Retry.Backoff),
		"transactional.id":                      protocol.BindText(&config.Transaction.ID),
		"transaction.timeout.ms":                protocol.BindDuration("Producer.Transaction.Timeout = %v", &config.Transaction.Timeout),
	})
}

func (p *producer) Validate() error {
	// Other libraries imply these for a transactional producer, and sarama demands them.
	if p.config.Producer.Transaction.ID != "" {
		p.config.Producer.Idempotent, p.config.Producer.RequiredAcks = true, sarama.WaitForAll
		p.config.Net.MaxOpenRequests = 1
	}
	p.config.Producer.Return.Successes = true
	p.config.Producer.Partitioner = func(topic string) sarama.Partitioner {
		return partitioner{sarama.NewHashPartitioner(topic)}
	}
	return p.config.Validate()
}

// partitioner uses the default partitioner for a record that names no partition.
type partitioner struct{ sarama.Partitioner }

func (p partitioner) Partition(message *sarama.ProducerMessage, partitionCount int32) (int32, error) {
	if partition := message.Metadata.(*protocol.Outgoing).Partition; partition >= 0 {
		return partition, nil
	}
	return p.Partitioner.Partition(message, partitionCount)
}

func (p *producer) Start(protocol.Logger) (err error) {
	if p.inner, err = sarama.NewAsyncProducer(p.brokers, p.config); err != nil {
		return err
	}
	go func() {
		for message := range p.inner.Successes() {
			offset := message.Offset
			if p.config.Producer.RequiredAcks == sarama.NoResponse {
				offset = -1
			}
			message.Metadata.(*protocol.Outgoing).Report(message.Partition, offset, nil)
		}
	}()
	go func() {
		for failure := range p.inner.Errors() {
			if record, isRecord := failure.Msg.Metadata.(*protocol.Outgoing); isRecord {
				record.Report(-1, -1, failure.Err)
			}
		}
	}()
	return nil
}

func (p *producer) Send(record *protocol.Outgoing) error {
	message := &sarama.ProducerMessage{Topic: record.Topic, Value: sarama.ByteEncoder(record.Value), Metadata: record}
	if record.Key != nil {
		message.Key = sarama.ByteEncoder(record.Key)
	}
	select {
	case p.inner.Input() <- message:
		return nil
	case <-time.After(time.Second):
		return protocol.WithRemedy(errors.New("the producer's input is full"), protocol.Retry)
	}
}

// InitTransactions has nothing to do, because NewAsyncProducer gets the producer id.
func (p *producer) InitTransactions() error {
	return nil
}

func (p *producer) Begin() error {
	return p.inner.BeginTxn()
}

func (p *producer) SendOffsets(offsets []protocol.Position, group string, member protocol.Consumer) error {
	byTopic := map[string][]*sarama.PartitionOffsetMetadata{}
	for _, next := range offsets {
		offset := &sarama.PartitionOffsetMetadata{Partition: next.Partition, Offset: next.Offset, LeaderEpoch: -1}
		byTopic[next.Topic] = append(byTopic[next.Topic], offset)
	}
	metadata := sarama.NewConsumerGroupMetadata(group)
	if group == "" {
		metadata = member.(*consumer).getGroupMetadata()
	}
	return p.classifyError(p.inner.AddOffsetsToTxnWithGroupMetadata(byTopic, metadata))
}

func (p *producer) CommitTransaction() error {
	return p.classifyError(p.inner.CommitTxn())
}

func (p *producer) AbortTransaction() error {
	err := p.inner.AbortTxn()
	if p.inner.TxnStatus()&(sarama.ProducerTxnFlagFatalError|sarama.ProducerTxnFlagAbortableError) != 0 {
		return err
	}
	return p.classifyError(err)
}

// classifyError follows the library's examples/txn_producer.
func (p *producer) classifyError(err error) error {
	switch status := p.inner.TxnStatus(); {
	case status&sarama.ProducerTxnFlagFatalError != 0:
		return err
	case status&sarama.ProducerTxnFlagAbortableError != 0:
		return protocol.WithRemedy(err, protocol.Abort)
	default:
		return protocol.WithRemedy(err, protocol.Retry)
	}
}

func (p *producer) Close() {
	p.inner.AsyncClose()
}
