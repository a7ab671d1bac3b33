// The consumer done right. A failed dead-letter write ends the process before the commit, and
// its successor reads the order again.
package main

import (
	"context"
	"log"

	"example/orders"

	"github.com/twmb/franz-go/pkg/kgo"
)

func writeDeadLetter(client *kgo.Client, deadLetter *kgo.Record) error {
	return client.ProduceSync(context.Background(), deadLetter).FirstErr()
}

func main() {
	if err := orders.Consume(writeDeadLetter); err != nil {
		log.Fatal(err)
	}
}
