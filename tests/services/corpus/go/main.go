// Command corpus runs the Go service that its argument names. Every Kafka timer keeps its default.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

var (
	brokers         = strings.Split(os.Getenv("ACKAUDIT_BOOTSTRAP"), ",")
	group           = os.Getenv("ACKAUDIT_GROUP")
	inputTopic      = os.Getenv("ACKAUDIT_INPUT")
	outputTopic     = os.Getenv("ACKAUDIT_OUTPUT")
	deadLetterTopic = os.Getenv("ACKAUDIT_DEAD_LETTER")
)

// Each service runs until its context is cancelled, and ends the process on a failed write.
var services = map[string]func(context.Context){
	"dead-letters":      runDeadLetters,
	"fetch-then-commit": runFetchThenCommit,
	"no-acks":           runNoAcks,
	"read-message":      runReadMessage,
	"unordered-marks":   runUnorderedMarks,
}

func main() {
	if len(os.Args) != 2 || services[os.Args[1]] == nil {
		log.Fatalf("expected the name of one service, got %q", os.Args[1:])
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	services[os.Args[1]](ctx)
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
