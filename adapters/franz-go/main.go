// The adapter for github.com/twmb/franz-go.
package main

import (
	"context"
	"fmt"
	"maps"
	"net"
	"strconv"
	"strings"
	"time"

	"ackaudit/protocol"
	"github.com/twmb/franz-go/pkg/kgo"
)

func main() {
	protocol.Serve(protocol.Library{
		Name:   "franz-go",
		Module: "github.com/twmb/franz-go",
		// Only a GroupTransactSession adds offsets to a transaction, inside its own End call.
		Capabilities: []string{"send", "transactions", "end_txn_retry", "subscribe", "assign", "seek", "committed", "commit", "commit_result", "set_paused"},
		Timers: map[string]map[string]any{
			"producer": {"metadata.min.age.ms": 100, "retry.backoff.ms": 100},
			"consumer": {"metadata.min.age.ms": 100, "retry.backoff.ms": 100, "rebalance.timeout.ms": 2000},
		},
		NewProducer: func() protocol.Producer { return &producer{} },
		NewConsumer: newConsumer,
	})
}

// connection collects the options of one kgo.Client.
type connection struct {
	options []kgo.Opt
	client  *kgo.Client
}

// bindOption binds a setting to the option that parse returns, along with its source text.
func (c *connection) bindOption(parse func(value string) (kgo.Opt, string, error), get func() string) protocol.Setting {
	return protocol.Setting{Get: get, Set: func(value string) (string, error) {
		option, native, err := parse(value)
		if err == nil && option != nil {
			c.options = append(c.options, option)
		}
		return native, err
	}}
}

func bindText[T kgo.Opt](c *connection, create func(string) T) protocol.Setting {
	return c.bindOption(func(value string) (kgo.Opt, string, error) { return create(value), value, nil }, nil)
}

func bindDuration[T kgo.Opt](c *connection, name string, create func(time.Duration) T) protocol.Setting {
	var duration time.Duration
	parse := protocol.BindDuration("kgo."+name+"(%v)", &duration).Set
	return c.bindOption(func(value string) (kgo.Opt, string, error) {
		native, err := parse(value)
		return create(duration), native, err
	}, func() string { return strconv.FormatInt(c.client.OptValue(name).(time.Duration).Milliseconds(), 10) })
}

func bindInteger[T kgo.Opt](c *connection, name string, create func(int) T) protocol.Setting {
	var number int
	parse := protocol.BindInteger("kgo."+name+"(%v)", &number, 0).Set
	return c.bindOption(func(value string) (kgo.Opt, string, error) {
		native, err := parse(value)
		return create(number), native, err
	}, func() string { return fmt.Sprint(c.client.OptValue(name)) })
}

// choice is an option and its source text. A nil option stands for the library's default.
type choice struct {
	option kgo.Opt
	native string
}

func (c *connection) bindChoice(choices map[string]choice, get func() string) protocol.Setting {
	return c.bindOption(func(value string) (kgo.Opt, string, error) {
		chosen, isKnown := choices[value]
		if !isKnown {
			return nil, "", fmt.Errorf("the library has no option for this value")
		}
		return chosen.option, chosen.native, nil
	}, get)
}

func (c *connection) addCommonSettings(table protocol.Table) protocol.Table {
	var backoff time.Duration
	parseBackoff := protocol.BindDuration("kgo.RetryBackoffFn(func(int) time.Duration { return %v })", &backoff).Set
	maps.Copy(table, protocol.Table{
		"bootstrap.servers":                  bindText(c, func(list string) kgo.Opt { return kgo.SeedBrokers(strings.Split(list, ",")...) }),
		"client.id":                          bindText(c, kgo.ClientID),
		"socket.timeout.ms":                  bindDuration(c, "RequestTimeoutOverhead", kgo.RequestTimeoutOverhead),
		"socket.connection.setup.timeout.ms": bindDuration(c, "DialTimeout", kgo.DialTimeout),
		"metadata.max.age.ms":                bindDuration(c, "MetadataMaxAge", kgo.MetadataMaxAge),
		"metadata.min.age.ms":                bindDuration(c, "MetadataMinAge", kgo.MetadataMinAge),
		"retry.backoff.ms": c.bindOption(func(value string) (kgo.Opt, string, error) {
			native, err := parseBackoff(value)
			return kgo.RetryBackoffFn(func(int) time.Duration { return backoff }), native, err
		}, nil),
	})
	return table
}

// Validate creates a client that cannot connect, only to read its effective options.
func (c *connection) Validate() (err error) {
	refuse := func(context.Context, string, string) (net.Conn, error) { return nil, net.ErrClosed }
	if c.client, err = kgo.NewClient(append(c.options, kgo.Dialer(refuse))...); err == nil {
		c.client.Close()
	}
	return err
}

func (c *connection) connect(log protocol.Logger, options ...kgo.Opt) (err error) {
	c.client, err = kgo.NewClient(append(append(c.options, options...), kgo.WithLogger(logger(log)))...)
	return err
}

func (c *connection) Close() {
	c.client.CloseAllowingRebalance()
}

type logger protocol.Logger

func (logger) Level() kgo.LogLevel {
	return kgo.LogLevelWarn
}

func (log logger) Log(level kgo.LogLevel, message string, fields ...any) {
	if level <= log.Level() {
		log("%s %v", message, fields)
	}
}
