// Package protocol is the Go side of the adapter protocol, which docs/adapters.md specifies.
package protocol

import "time"

// Library describes a client library, and creates its producers and consumers.
type Library struct {
	Name string
	// Module is the Go module whose version the handshake reports.
	Module       string
	Capabilities []string
	// Timers changes the harness's short timers for each side. A nil value keeps the default.
	Timers      map[string]map[string]any
	NewProducer func() Producer
	NewConsumer func() Consumer
}

// Component is a producer or a consumer. Its methods are called in the order of declaration.
type Component interface {
	Settings() Table
	// Validate completes and checks the configuration, without contacting a broker.
	Validate() error
	Start(log Logger) error
	Close()
}

// Logger forwards a line of the library's log to the harness.
type Logger func(format string, arguments ...any)

type Producer interface {
	Component
	// Send queues record. Unless it returns an error, record.Report is called exactly once.
	Send(record *Outgoing) error
}

// Transactor is a Producer with the capability "transactions".
type Transactor interface {
	InitTransactions() error
	Begin() error
	CommitTransaction() error
	AbortTransaction() error
}

// OffsetSender is a Producer with the capability "send_offsets". An empty group means member's.
type OffsetSender interface {
	SendOffsets(offsets []Position, group string, member Consumer) error
}

type Consumer interface {
	Component
	Subscribe(topic string) error
	Assign(from Position) error
	Poll(timeout time.Duration) ([]Polled, error)
	Commit(offsets []Position) error
}

// Seeker is a Consumer with the capabilities "seek" and "committed".
type Seeker interface {
	SeekTo(to Position)
	GetCommitted(partitions []TopicPartition) []Position
}

// Pauser is a Consumer with the capability "set_paused".
type Pauser interface {
	SetPaused(partitions map[string][]int32, isPaused bool)
}

type TopicPartition struct {
	Topic     string `json:"topic"`
	Partition int32  `json:"partition"`
}

type Position struct {
	TopicPartition
	Offset int64 `json:"offset"`
}

// Outgoing is a record to send. A negative Partition leaves the choice to the library.
type Outgoing struct {
	TopicPartition
	Key, Value []byte
	requestID  uint64
}

// Report sends the record's outcome to the harness. A negative offset is an unknown one.
func (record *Outgoing) Report(partition int32, offset int64, err error) {
	delivery := object{"partition": partition}
	if err != nil {
		delivery = object{"error": err.Error()}
	} else if offset >= 0 {
		delivery["offset"] = offset
	}
	writeMessage(object{"id": record.requestID, "delivery": delivery})
}

// Polled is a record or a rebalance event.
type Polled map[string]any

func NewRecord(topic string, partition int32, offset int64, value []byte) Polled {
	return Polled{"record": object{"topic": topic, "partition": partition, "offset": offset, "value": string(value)}}
}

// Remedy is what the library prescribes after an error. The default is to restart the client.
type Remedy string

const (
	Retry Remedy = "retry"
	Abort Remedy = "abort"
)

type remedyError struct {
	error
	remedy Remedy
}

// WithRemedy attaches remedy to err, unless err is nil.
func WithRemedy(err error, remedy Remedy) error {
	if err == nil {
		return nil
	}
	return remedyError{err, remedy}
}
