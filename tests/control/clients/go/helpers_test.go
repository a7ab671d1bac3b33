// Package clients runs the admin clients of Go libraries against the brokers in BOOTSTRAP_SERVERS.
package clients

import (
	"os"
	"strings"
	"testing"
)

const retentionMs = "172800000"

func getBrokers() []string {
	return strings.Split(os.Getenv("BOOTSTRAP_SERVERS"), ",")
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func requireEqual[T comparable](t *testing.T, actual, expected T) {
	t.Helper()
	if actual != expected {
		t.Fatalf("got %v, expected %v", actual, expected)
	}
}
