#!/bin/sh
# Stands in for the machine under one Kafka node. It owns the address, the ports and the disk, so
# that routes outlive Kafka and the disk can be changed while Kafka is dead.
set -eu

# Kafka runs as the image's own user, whoever that is.
chmod 777 /data

trap exit TERM
while :; do
  sleep 3600 &
  wait
done
