// Shows that kafka-go's Reader returns aborted records and transaction markers at ReadCommitted.
//
//	go run ./aborted-read BROKERS
//
// It exits with 1 if the Reader returns anything before the committed record.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"
)

func checkError(err error) {
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
}

func main() {
	brokers, topic := strings.Split(os.Args[1], ","), fmt.Sprint("aborted-read-", time.Now().UnixNano())
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	// kafka-go cannot write transactions.
	writer, err := kgo.NewClient(kgo.SeedBrokers(brokers...), kgo.TransactionalID(topic),
		kgo.AllowAutoTopicCreation(), kgo.RecordPartitioner(kgo.ManualPartitioner()))
	checkError(err)
	for _, value := range []string{"aborted", "committed"} {
		checkError(writer.BeginTransaction())
		checkError(writer.ProduceSync(ctx, &kgo.Record{Topic: topic, Value: []byte(value)}).FirstErr())
		checkError(writer.EndTransaction(ctx, value == "committed"))
	}

	reader := kafka.NewReader(kafka.ReaderConfig{
		Brokers: brokers, Topic: topic, IsolationLevel: kafka.ReadCommitted, MaxWait: time.Second,
	})
	for unexpectedCount := 0; ; unexpectedCount++ {
		message, err := reader.ReadMessage(ctx)
		checkError(err)
		fmt.Printf("offset %d: %q\n", message.Offset, message.Value)
		if string(message.Value) == "committed" {
			os.Exit(min(unexpectedCount, 1))
		}
	}
}
