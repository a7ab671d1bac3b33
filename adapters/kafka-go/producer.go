package main

import (
	"context"
	"errors"
	"time"

	"ackaudit/protocol"
	"github.com/segmentio/kafka-go"
)

const queueCapacity = 10000

// producer makes one synchronous WriteMessages call at a time, with every record that is waiting.
type producer struct {
	writer    kafka.Writer
	transport kafka.Transport
	brokers   []string
	queue     chan *protocol.Outgoing
	cancel    context.CancelFunc
}

// delivery is a message's WriterData.
type delivery struct {
	record    *protocol.Outgoing
	partition int
	offset    int64
}

// newProducer spells out the defaults that the library applies to zero values.
func newProducer() protocol.Producer {
	return &producer{
		writer: kafka.Writer{
			MaxAttempts:     10,
			BatchTimeout:    time.Second,
			WriteTimeout:    10 * time.Second,
			WriteBackoffMin: 100 * time.Millisecond,
			WriteBackoffMax: time.Second,
		},
		transport: kafka.Transport{MetadataTTL: 6 * time.Second, DialTimeout: 5 * time.Second},
	}
}

func (p *producer) Settings() protocol.Table {
	return protocol.Table{
		"bootstrap.servers": protocol.BindList(&p.brokers),
		"client.id":         protocol.BindText(&p.transport.ClientID),
		"acks": protocol.BindChoice(&p.writer.RequiredAcks,
			protocol.NewChoice("0", "RequiredAcks: kafka.RequireNone", kafka.RequireNone),
			protocol.NewChoice("1", "RequiredAcks: kafka.RequireOne", kafka.RequireOne),
			protocol.NewChoice("all", "RequiredAcks: kafka.RequireAll", kafka.RequireAll)),
		"enable.idempotence":                    protocol.BindConstant("false"),
		"max.in.flight.requests.per.connection": protocol.BindConstant("1"),
		"retries":                               protocol.BindInteger("MaxAttempts: %v", &p.writer.MaxAttempts, 1),
		"linger.ms":                             protocol.BindDuration("BatchTimeout: %v", &p.writer.BatchTimeout),
		"request.timeout.ms":                    protocol.BindDuration("WriteTimeout: %v", &p.writer.WriteTimeout),
		"retry.backoff.ms":                      protocol.BindDuration("WriteBackoffMin: %v", &p.writer.WriteBackoffMin),
		"retry.backoff.max.ms":                  protocol.BindDuration("WriteBackoffMax: %v", &p.writer.WriteBackoffMax),
		"metadata.max.age.ms":                   protocol.BindDuration("Transport.MetadataTTL: %v", &p.transport.MetadataTTL),
		"socket.connection.setup.timeout.ms":    protocol.BindDuration("Transport.DialTimeout: %v", &p.transport.DialTimeout),
	}
}

func (p *producer) Validate() error {
	if p.writer.BatchTimeout == 0 {
		return errors.New("linger.ms=0: the library replaces a BatchTimeout of 0 with 1 s")
	}
	return nil
}

func (p *producer) Start(log protocol.Logger) error {
	p.writer.Addr, p.writer.Transport = kafka.TCP(p.brokers...), &p.transport
	p.writer.ErrorLogger = kafka.LoggerFunc(log)
	p.writer.Balancer = kafka.BalancerFunc(selectPartition)
	p.writer.Completion = func(messages []kafka.Message, _ error) {
		for _, message := range messages {
			if p.writer.RequiredAcks != kafka.RequireNone {
				message.WriterData.(*delivery).offset = message.Offset
			}
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	p.queue, p.cancel = make(chan *protocol.Outgoing, queueCapacity), cancel
	go func() {
		for first := range p.queue {
			records := []*protocol.Outgoing{first}
			for len(p.queue) > 0 {
				records = append(records, <-p.queue)
			}
			p.writeRecords(ctx, records)
		}
	}()
	return nil
}

func selectPartition(message kafka.Message, partitions ...int) int {
	outcome := message.WriterData.(*delivery)
	if outcome.partition = int(outcome.record.Partition); outcome.partition < 0 {
		outcome.partition = (&kafka.Hash{}).Balance(message, partitions...)
	}
	return outcome.partition
}

func (p *producer) writeRecords(ctx context.Context, records []*protocol.Outgoing) {
	messages := make([]kafka.Message, len(records))
	for index, record := range records {
		outcome := &delivery{record: record, offset: -1}
		messages[index] = kafka.Message{Topic: record.Topic, Key: record.Key, Value: record.Value, WriterData: outcome}
	}
	err := p.writer.WriteMessages(ctx, messages...)
	if ctx.Err() != nil {
		return
	}
	var writeErrors kafka.WriteErrors
	errors.As(err, &writeErrors)
	for index, message := range messages {
		if writeErrors != nil {
			err = writeErrors[index]
		}
		outcome := message.WriterData.(*delivery)
		outcome.record.Report(int32(outcome.partition), outcome.offset, err)
	}
}

func (p *producer) Send(record *protocol.Outgoing) error {
	select {
	case p.queue <- record:
		return nil
	case <-time.After(time.Second):
		return protocol.WithRemedy(errors.New("the send queue is full"), protocol.Retry)
	}
}

func (p *producer) Close() {
	p.cancel()
	close(p.queue)
	p.writer.Close()
	p.transport.CloseIdleConnections()
}
