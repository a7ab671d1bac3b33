#!/bin/sh
# Usage: kafka-node.sh NODE_ID
#
# Runs one node of a secured cluster whose nodes share a container. Node 0 is the controller. Timers
# and internal topics have Kafka's defaults.
#
#   SECURE_PORTS  for each broker, the port of its SASL_SSL listener
#   ADMIN_PORTS   for each broker, the port of a listener whose anonymous user is a super user
#   SETTINGS      further lines of server.properties
set -euf

node=$1
cluster=YWNrYXVkaXQtZXh0ZXJuYQ
logs=/tmp/logs-$node
properties=/tmp/server-$node.properties
flags='-Xmx384m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData
  -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote'
modules=org.apache.kafka.common.security

print_broker_settings() {
  secure_port=$(echo "$SECURE_PORTS" | cut -d, -f"$node")
  admin_port=$(echo "$ADMIN_PORTS" | cut -d, -f"$node")
  cat <<SETTINGS
process.roles=broker
listeners=SECURE://:$secure_port,ADMIN://:$admin_port
advertised.listeners=SECURE://localhost:$secure_port,ADMIN://127.0.0.1:$admin_port
inter.broker.listener.name=ADMIN
ssl.keystore.type=PKCS12
ssl.keystore.location=/secrets/broker.p12
ssl.keystore.password=store-secret
sasl.enabled.mechanisms=SCRAM-SHA-256,SCRAM-SHA-512,PLAIN,OAUTHBEARER
listener.name.secure.scram-sha-256.sasl.jaas.config=$modules.scram.ScramLoginModule required;
listener.name.secure.scram-sha-512.sasl.jaas.config=$modules.scram.ScramLoginModule required;
listener.name.secure.plain.sasl.jaas.config=$modules.plain.PlainLoginModule required \
user_tester="tester-secret" user_reader="reader-secret";
listener.name.secure.oauthbearer.sasl.jaas.config=$modules.oauthbearer.OAuthBearerLoginModule required \
unsecuredLoginStringClaim_sub="broker";
connections.max.reauth.ms=10000
SETTINGS
}

{
  cat <<SETTINGS
node.id=$node
log.dirs=$logs
log.cleaner.dedupe.buffer.size=2097152
controller.quorum.voters=0@127.0.0.1:9095
controller.listener.names=CONTROLLER
listener.security.protocol.map=SECURE:SASL_SSL,ADMIN:PLAINTEXT,CONTROLLER:PLAINTEXT
authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
super.users=User:ANONYMOUS
${SETTINGS:-}
SETTINGS
  if [ "$node" = 0 ]; then
    printf 'process.roles=controller\nlisteners=CONTROLLER://127.0.0.1:9095\n'
  else
    print_broker_settings
  fi
} >"$properties"

if [ "$node" = 0 ]; then
  # shellcheck disable=SC2086 # the flags are separate words
  java $flags -cp '/opt/kafka/libs/*' kafka.tools.StorageTool format -t $cluster -c "$properties" \
    --add-scram 'SCRAM-SHA-256=[name=tester,password=tester-secret]' \
    --add-scram 'SCRAM-SHA-512=[name=tester,password=tester-secret]'
elif [ ! -d "$logs" ]; then
  mkdir "$logs"
  printf 'version=1\ncluster.id=%s\nnode.id=%s\n' $cluster "$node" >"$logs/meta.properties"
fi

echo $$ >"/tmp/pid-$node"
# shellcheck disable=SC2086 # the flags are separate words
exec java $flags -cp '/opt/kafka/libs/*' kafka.Kafka "$properties" >>"/tmp/output-$node" 2>&1
