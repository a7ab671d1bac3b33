package protocol

import (
	"context"
	"sync"
	"time"
)

// Inbox passes records from a library's handler to the harness's polls, one at a time. The handler
// runs until the next poll, so the library sees a record as handled only when the workload has.
type Inbox struct {
	offers   chan offer
	failures chan error
	// current is closed when the record of the previous poll has been handled.
	current chan struct{}
	mutex   sync.Mutex
	events  []Polled
}

type offer struct {
	record  Polled
	handled chan struct{}
}

func NewInbox() *Inbox {
	return &Inbox{offers: make(chan offer), failures: make(chan error, 1)}
}

// Handle blocks until the workload has handled record. It returns false if ctx ends before a poll
// takes the record.
func (inbox *Inbox) Handle(ctx context.Context, record Polled) bool {
	handled := make(chan struct{})
	select {
	case inbox.offers <- offer{record, handled}:
		<-handled
		return true
	case <-ctx.Done():
		return false
	}
}

// Fail makes a poll return err, after which the harness restarts the client.
func (inbox *Inbox) Fail(err error) {
	select {
	case inbox.failures <- err:
	default:
	}
}

// AddEvent queues a rebalance event of kind "assigned" or "revoked".
func (inbox *Inbox) AddEvent(kind string, partitions map[string][]int32) {
	list := []TopicPartition{}
	for topic, numbers := range partitions {
		for _, partition := range numbers {
			list = append(list, TopicPartition{topic, partition})
		}
	}
	inbox.mutex.Lock()
	defer inbox.mutex.Unlock()
	inbox.events = append(inbox.events, Polled{kind: list})
}

// TakeEvents removes and returns the queued rebalance events.
func (inbox *Inbox) TakeEvents() (events []Polled) {
	inbox.mutex.Lock()
	defer inbox.mutex.Unlock()
	events, inbox.events = inbox.events, nil
	return events
}

// Release lets the handler of the previous poll's record return.
func (inbox *Inbox) Release() {
	inbox.mutex.Lock()
	defer inbox.mutex.Unlock()
	if inbox.current != nil {
		close(inbox.current)
		inbox.current = nil
	}
}

func (inbox *Inbox) Poll(timeout time.Duration) ([]Polled, error) {
	inbox.Release()
	select {
	case taken := <-inbox.offers:
		inbox.mutex.Lock()
		inbox.current = taken.handled
		inbox.mutex.Unlock()
		return append(inbox.TakeEvents(), taken.record), nil
	case err := <-inbox.failures:
		return nil, err
	case <-time.After(max(timeout, time.Millisecond)):
		return inbox.TakeEvents(), nil
	}
}
