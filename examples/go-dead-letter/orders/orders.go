// Package orders stores orders from Kafka in PostgreSQL.
package orders

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/twmb/franz-go/pkg/kgo"
)

const (
	maxAttempts = 3
	backoff     = 100 * time.Millisecond
)

// DeadLetterWriter receives each record that could not be stored. If it returns an error,
// Consume returns that error without committing the record.
type DeadLetterWriter func(client *kgo.Client, deadLetter *kgo.Record) error

// Consume stores each order and then commits it, until SIGTERM.
func Consume(writeDeadLetter DeadLetterWriter) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	pool, err := pgxpool.New(context.Background(), os.Getenv("DATABASE_URL"))
	if err != nil {
		return err
	}
	defer pool.Close()
	client, err := kgo.NewClient(
		kgo.SeedBrokers(strings.Split(os.Getenv("KAFKA_BROKERS"), ",")...),
		kgo.ConsumerGroup(os.Getenv("KAFKA_GROUP")),
		kgo.ConsumeTopics(os.Getenv("ORDERS_TOPIC")),
		kgo.DefaultProduceTopic(os.Getenv("DEAD_LETTER_TOPIC")),
		kgo.DisableAutoCommit(),
	)
	if err != nil {
		return err
	}
	defer client.Close()

	for ctx.Err() == nil {
		records := client.PollRecords(ctx, 20).Records()
		for _, record := range records {
			if err := storeOrder(pool, record.Value); err != nil {
				log.Printf("order %s becomes a dead letter: %v", record.Key, err)
				deadLetter := &kgo.Record{Key: record.Key, Value: record.Value}
				if err := writeDeadLetter(client, deadLetter); err != nil {
					return err
				}
			}
		}
		if err := client.CommitRecords(context.Background(), records...); err != nil {
			log.Printf("commit failed: %v", err)
		}
	}
	return nil
}

func storeOrder(pool *pgxpool.Pool, value []byte) error {
	var order struct {
		ID   int64  `json:"id"`
		Item string `json:"item"`
	}
	if err := json.Unmarshal(value, &order); err != nil {
		return err
	}
	const insert = "insert into orders values ($1, $2) on conflict (id) do nothing"
	for attempt := 1; ; attempt++ {
		_, err := pool.Exec(context.Background(), insert, order.ID, order.Item)
		if err == nil || attempt == maxAttempts {
			return err
		}
		time.Sleep(backoff)
	}
}
