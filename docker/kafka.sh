#!/bin/sh
# Runs one Kafka node: node 0 is the controller, and nodes 1 to 3 are brokers.
#
#   NODE         the node's id
#   ADDRESS      its IP address
#   CONTROLLER   the controller's IP address
#   WIRE_PORT    the loopback port on the host where ackaudit's proxy stands in for this broker
#   DIRECT_PORT  the loopback port on the host that leads straight to this broker
#   SETTINGS     the text of a properties file
#   FEATURES     NAME=LEVEL words, applied when the controller formats its disk
#   JVM          `quick` to start fast, or `ordinary` for the flags of a production broker
set -euf

cluster=YWNrYXVkaXQtY2x1c3Rlcg
logs=/data/kafka
properties=/data/server.properties

quick='-Xmx384m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData
  -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote'
ordinary='-Xms1g -Xmx1g -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:InitiatingHeapOccupancyPercent=35
  -XX:+ExplicitGCInvokesConcurrent -XX:MaxInlineLevel=15'

role() {
  if [ "$NODE" = 0 ]; then
    echo "process.roles=controller"
    echo "listeners=CONTROLLER://$ADDRESS:9095"
  else
    echo "process.roles=broker"
    echo "listeners=WIRE://:9092,DIRECT://:9093,PEERS://:9094"
    echo "advertised.listeners=WIRE://127.0.0.1:$WIRE_PORT,DIRECT://127.0.0.1:$DIRECT_PORT,PEERS://$ADDRESS:9094"
    echo "inter.broker.listener.name=PEERS"
  fi
}

format() {
  if [ "$NODE" = 0 ]; then
    for feature in ${FEATURES:-}; do set -- "$@" --feature "$feature"; done
    # shellcheck disable=SC2086 # the flags are separate words
    java $quick -cp '/opt/kafka/libs/*' kafka.tools.StorageTool format -t $cluster -c $properties "$@"
  else
    # A broker learns all else from the controller, so this spares it the start of a second JVM.
    mkdir -p $logs
    printf 'version=1\ncluster.id=%s\nnode.id=%s\n' $cluster "$NODE" >$logs/meta.properties
  fi
}

until [ -w /data ]; do sleep 0.1; done
{
  printf '%s\n' "$SETTINGS"
  echo "node.id=$NODE"
  echo "log.dirs=$logs"
  echo "controller.quorum.voters=0@$CONTROLLER:9095"
  echo "controller.listener.names=CONTROLLER"
  echo "listener.security.protocol.map=WIRE:PLAINTEXT,DIRECT:PLAINTEXT,PEERS:PLAINTEXT,CONTROLLER:PLAINTEXT"
  role
} >$properties
[ -f $logs/meta.properties ] || format

if [ "$JVM" = quick ]; then flags=$quick; else flags=$ordinary; fi
# shellcheck disable=SC2086 # the flags are separate words
exec java $flags -cp '/opt/kafka/libs/*' kafka.Kafka $properties
