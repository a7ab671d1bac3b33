module ackaudit/protocol

go 1.22
