package main

import (
	"bytes"
	"context"
	"log"

	"github.com/segmentio/kafka-go"
)

func newReader() *kafka.Reader {
	return kafka.NewReader(kafka.ReaderConfig{Brokers: brokers, GroupID: group, Topic: inputTopic})
}

func newWriter(acks kafka.RequiredAcks) *kafka.Writer {
	return &kafka.Writer{
		Addr:         kafka.TCP(brokers...),
		Topic:        outputTopic,
		Balancer:     &kafka.Hash{},
		BatchSize:    1,
		RequiredAcks: acks,
	}
}

func writeOutput(writer *kafka.Writer, input kafka.Message) {
	output := kafka.Message{Key: input.Key, Value: bytes.ToUpper(input.Value)}
	exitOnError(writer.WriteMessages(context.Background(), output))
}

func commitAfterEachWrite(ctx context.Context, writer *kafka.Writer) {
	reader := newReader()
	defer reader.Close()
	for {
		input, err := reader.FetchMessage(ctx)
		if ctx.Err() != nil {
			return
		}
		exitOnError(err)
		writeOutput(writer, input)
		if err := reader.CommitMessages(ctx, input); err != nil {
			log.Printf("commit failed: %v", err)
		}
	}
}

// Correct: FetchMessage, a write with acks=all, and then CommitMessages.
func runFetchThenCommit(ctx context.Context) {
	commitAfterEachWrite(ctx, newWriter(kafka.RequireAll))
}

// Defect: acks=0, which is what a kafka.Writer without RequiredAcks uses.
func runNoAcks(ctx context.Context) {
	commitAfterEachWrite(ctx, newWriter(kafka.RequireNone))
}

// Defect: ReadMessage commits the message before it returns it.
func runReadMessage(ctx context.Context) {
	reader, writer := newReader(), newWriter(kafka.RequireAll)
	defer reader.Close()
	for ctx.Err() == nil {
		if input, err := reader.ReadMessage(ctx); err != nil {
			log.Printf("read failed: %v", err)
		} else {
			writeOutput(writer, input)
		}
	}
}
