// Shows that sarama's idempotent producer, before 1.61.1, reports records as sent that are not in
// the log. Its connections break at regular intervals.
//
//	go get github.com/IBM/sarama@v1.61.0 && go run ./lost-write BROKERS
//
// It exits with 1 if an acknowledged record is missing.
package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/IBM/sarama"
)

const (
	recordCount = 1000
	// Of every faultPeriod Produce requests, the first faultLength fail.
	faultPeriod, faultLength = 12, 2
	endValue                 = "end"
)

var requestCount atomic.Int64

type faultyDialer struct{}

func (faultyDialer) Dial(network, address string) (net.Conn, error) {
	connection, err := net.Dial(network, address)
	return faultyConnection{connection}, err
}

type faultyConnection struct{ net.Conn }

// Write takes one whole request, whose API key follows its 4-byte length. Produce has key 0.
func (connection faultyConnection) Write(request []byte) (int, error) {
	isProduce := request[4] == 0 && request[5] == 0
	if isProduce && requestCount.Add(1)%faultPeriod < faultLength {
		connection.Close()
	}
	return connection.Conn.Write(request)
}

func checkError(err error) {
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
}

// sendRecords returns the values that were acknowledged.
func sendRecords(brokers []string, topic string) map[string]bool {
	config := sarama.NewConfig()
	config.Producer.Idempotent, config.Producer.RequiredAcks, config.Net.MaxOpenRequests = true, sarama.WaitForAll, 1
	config.Producer.Retry.Max, config.Producer.Retry.Backoff = 1, time.Millisecond
	config.Producer.Return.Successes, config.Producer.Partitioner = true, sarama.NewManualPartitioner
	// The broker recognises a duplicate by its first and last sequence number.
	config.Producer.Flush.MaxMessages = 1
	config.Net.Proxy.Enable, config.Net.Proxy.Dialer = true, faultyDialer{}
	producer, err := sarama.NewAsyncProducer(brokers, config)
	checkError(err)
	go func() {
		for number := range recordCount {
			producer.Input() <- &sarama.ProducerMessage{Topic: topic, Value: sarama.StringEncoder(strconv.Itoa(number))}
			time.Sleep(5 * time.Millisecond)
		}
	}()
	acknowledged := map[string]bool{}
	for range recordCount {
		select {
		case message := <-producer.Successes():
			acknowledged[string(message.Value.(sarama.StringEncoder))] = true
		case <-producer.Errors():
		}
	}
	return acknowledged
}

func main() {
	brokers, topic := strings.Split(os.Args[1], ","), fmt.Sprint("lost-write-", time.Now().UnixNano())
	config := sarama.NewConfig()
	config.Producer.Return.Successes, config.Producer.Partitioner = true, sarama.NewManualPartitioner
	control, err := sarama.NewSyncProducer(brokers, config)
	checkError(err)

	missing := sendRecords(brokers, topic)
	acknowledgedCount := len(missing)
	_, _, err = control.SendMessage(&sarama.ProducerMessage{Topic: topic, Value: sarama.StringEncoder(endValue)})
	checkError(err)

	consumer, err := sarama.NewConsumer(brokers, config)
	checkError(err)
	partition, err := consumer.ConsumePartition(topic, 0, sarama.OffsetOldest)
	checkError(err)
	for message := range partition.Messages() {
		if string(message.Value) == endValue {
			break
		}
		delete(missing, string(message.Value))
	}
	fmt.Printf("%d acknowledged, %d of them missing from the log\n", acknowledgedCount, len(missing))
	os.Exit(min(len(missing), 1))
}
