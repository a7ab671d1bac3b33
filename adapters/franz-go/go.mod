module ackaudit/franz-go

go 1.26.0

require (
	ackaudit/protocol v0.0.0
	github.com/twmb/franz-go v1.22.6
)

require (
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/pierrec/lz4/v4 v4.2.1 // indirect
	github.com/twmb/franz-go/pkg/kmsg v1.15.3 // indirect
)

replace ackaudit/protocol => ../shared/go
