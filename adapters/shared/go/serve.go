package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

const protocolVersion = 1

type object = map[string]any

// request has the fields of every call.
type request struct {
	ID, Client         uint64
	Call, Side         string
	Settings           map[string]string
	Producer, Consumer map[string]string
	Topic, Value       string
	Group              string
	Partition          *int32
	Key                *string
	Offsets            []Position
	Partitions         []TopicPartition
	To                 Position
	Paused             bool
	TimeoutMs          int64 `json:"timeout_ms"`
}

type client struct {
	producer Producer
	consumer Consumer
}

var (
	outputMutex sync.Mutex
	// clients maps a client's number to its *client.
	clients sync.Map
)

func writeMessage(message object) {
	outputMutex.Lock()
	defer outputMutex.Unlock()
	if err := json.NewEncoder(os.Stdout).Encode(message); err != nil {
		log.Fatalf("cannot write a message: %v", err)
	}
}

// Serve executes each request of standard input on its own goroutine, until the input ends.
func Serve(library Library) {
	for decoder := json.NewDecoder(os.Stdin); ; {
		var call request
		if err := decoder.Decode(&call); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatalf("cannot read a request: %v", err)
		}
		go func() {
			result, err := library.execute(call)
			if err == nil {
				writeMessage(object{"id": call.ID, "result": result})
				return
			}
			classified := remedyError{err, "restart"}
			errors.As(err, &classified)
			writeMessage(object{"id": call.ID, "error": object{"remedy": classified.remedy, "message": err.Error()}})
		}()
	}
}

func (library Library) execute(call request) (any, error) {
	switch call.Call {
	case "hello":
		return library.buildHandshake(), nil
	case "check":
		if call.Side == "producer" {
			return configure(library.NewProducer(), call.Settings)
		}
		return configure(library.NewConsumer(), call.Settings)
	case "start":
		return nil, library.startClient(call)
	case "close":
		if found, isKnown := clients.LoadAndDelete(call.Client); isKnown {
			found.(*client).close()
		}
		return nil, nil
	}
	found, _ := clients.Load(call.Client)
	return found.(*client).execute(call)
}

func (library Library) buildHandshake() object {
	version := "unknown"
	if build, isAvailable := debug.ReadBuildInfo(); isAvailable {
		for _, module := range build.Deps {
			if module.Path == library.Module {
				version = strings.TrimPrefix(module.Version, "v")
			}
		}
	}
	return object{
		"protocol":     protocolVersion,
		"library":      library.Name,
		"version":      version,
		"capabilities": append(library.Capabilities, "multiple_clients"),
		"timers":       library.Timers,
		"settings": object{
			"producer": library.NewProducer().Settings().listKeys(),
			"consumer": library.NewConsumer().Settings().listKeys(),
		},
	}
}

func (library Library) startClient(call request) error {
	start := func(component Component, settings map[string]string) error {
		if _, err := configure(component, settings); err != nil {
			return err
		}
		return component.Start(func(format string, arguments ...any) {
			writeMessage(object{"client": call.Client, "log": fmt.Sprintf(format, arguments...)})
		})
	}
	started := &client{}
	clients.Store(call.Client, started)
	if call.Producer != nil {
		producer := library.NewProducer()
		if err := start(producer, call.Producer); err != nil {
			return err
		}
		started.producer = producer
	}
	if call.Consumer != nil {
		consumer := library.NewConsumer()
		if err := start(consumer, call.Consumer); err != nil {
			return err
		}
		started.consumer = consumer
	}
	return nil
}

// execute panics on a call outside the declared capabilities, which the harness never makes.
func (c *client) execute(call request) (any, error) {
	switch call.Call {
	case "send":
		return nil, c.producer.Send(buildOutgoing(call))
	case "flush":
		// No record lingers for long, and the harness waits for the deliveries itself.
	case "init_transactions":
		return nil, c.producer.(Transactor).InitTransactions()
	case "begin":
		return nil, c.producer.(Transactor).Begin()
	case "send_offsets":
		return nil, c.producer.(OffsetSender).SendOffsets(call.Offsets, call.Group, c.consumer)
	case "commit_transaction":
		return nil, c.producer.(Transactor).CommitTransaction()
	case "abort_transaction":
		return nil, c.producer.(Transactor).AbortTransaction()
	case "subscribe":
		return nil, c.consumer.Subscribe(call.Topic)
	case "assign":
		for _, from := range call.Offsets {
			if err := c.consumer.Assign(from); err != nil {
				return nil, err
			}
		}
	case "poll":
		polled, err := c.consumer.Poll(time.Duration(call.TimeoutMs) * time.Millisecond)
		return append([]Polled{}, polled...), err
	case "commit":
		return nil, WithRemedy(c.consumer.Commit(call.Offsets), Retry)
	case "seek":
		c.consumer.(Seeker).SeekTo(call.To)
	case "committed":
		return append([]Position{}, c.consumer.(Seeker).GetCommitted(call.Partitions)...), nil
	case "set_paused":
		partitions := map[string][]int32{}
		for _, each := range call.Partitions {
			partitions[each.Topic] = append(partitions[each.Topic], each.Partition)
		}
		c.consumer.(Pauser).SetPaused(partitions, call.Paused)
	default:
		panic("unknown call " + call.Call)
	}
	return nil, nil
}

func buildOutgoing(call request) *Outgoing {
	record := &Outgoing{TopicPartition: TopicPartition{call.Topic, -1}, Value: []byte(call.Value), requestID: call.ID}
	if call.Partition != nil {
		record.Partition = *call.Partition
	}
	if call.Key != nil {
		record.Key = []byte(*call.Key)
	}
	return record
}

func (c *client) close() {
	if c.consumer != nil {
		c.consumer.Close()
	}
	if c.producer != nil {
		c.producer.Close()
	}
}
