// The consumer as it is usually written. It only logs a failed dead-letter write, so the order
// is committed although it is in neither the database nor the dead-letter topic.
package main

import (
	"context"
	"log"

	"example/orders"

	"github.com/twmb/franz-go/pkg/kgo"
)

func writeDeadLetter(client *kgo.Client, deadLetter *kgo.Record) error {
	if err := client.ProduceSync(context.Background(), deadLetter).FirstErr(); err != nil {
		log.Printf("dead-letter write failed: %v", err)
	}
	return nil
}

func main() {
	if err := orders.Consume(writeDeadLetter); err != nil {
		log.Fatal(err)
	}
}
