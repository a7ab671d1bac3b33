# The cluster that `ackaudit run --target docker` starts, for keeps: a controller and three brokers.
#
#   docker compose up --detach
#   kcat -L -b 127.0.0.1:19092        # or 19093 or 19094, with any tool
#   ackaudit run --target compose
#   docker compose down --volumes
#
# Each node is two containers: host-N owns the address, the ports and the disk, and kafka-N runs on
# it. The broker settings are in docker/. ACKAUDIT_IMAGE chooses the image, and ACKAUDIT_SUBNET the
# first three numbers of the addresses.
name: ackaudit

x-host: &host
  image: ${ACKAUDIT_IMAGE:-apache/kafka:4.4.0}
  user: "0"
  cap_add: [NET_ADMIN]
  entrypoint: [sh, /ackaudit/host.sh]
  volumes: [/data, "./docker:/ackaudit:ro,z"]

x-kafka: &kafka
  image: ${ACKAUDIT_IMAGE:-apache/kafka:4.4.0}
  entrypoint: [sh, -c, 'SETTINGS=$$(cat /ackaudit/*.properties) exec sh /ackaudit/kafka.sh']

x-environment: &environment
  CONTROLLER: ${ACKAUDIT_SUBNET:-10.213.92}.10
  JVM: quick

services:
  host-0:
    <<: *host
    networks: {default: {ipv4_address: "${ACKAUDIT_SUBNET:-10.213.92}.10"}}
  kafka-0:
    <<: *kafka
    network_mode: service:host-0
    volumes_from: [host-0]
    environment:
      <<: *environment
      NODE: 0
      ADDRESS: ${ACKAUDIT_SUBNET:-10.213.92}.10

  host-1:
    <<: *host
    networks: {default: {ipv4_address: "${ACKAUDIT_SUBNET:-10.213.92}.11"}}
    ports: ["127.0.0.1:19092:9093", "127.0.0.1::9092"]
  kafka-1:
    <<: *kafka
    network_mode: service:host-1
    volumes_from: [host-1]
    environment:
      <<: *environment
      NODE: 1
      ADDRESS: ${ACKAUDIT_SUBNET:-10.213.92}.11
      DIRECT_PORT: 19092
      WIRE_PORT: 19192

  host-2:
    <<: *host
    networks: {default: {ipv4_address: "${ACKAUDIT_SUBNET:-10.213.92}.12"}}
    ports: ["127.0.0.1:19093:9093", "127.0.0.1::9092"]
  kafka-2:
    <<: *kafka
    network_mode: service:host-2
    volumes_from: [host-2]
    environment:
      <<: *environment
      NODE: 2
      ADDRESS: ${ACKAUDIT_SUBNET:-10.213.92}.12
      DIRECT_PORT: 19093
      WIRE_PORT: 19193

  host-3:
    <<: *host
    networks: {default: {ipv4_address: "${ACKAUDIT_SUBNET:-10.213.92}.13"}}
    ports: ["127.0.0.1:19094:9093", "127.0.0.1::9092"]
  kafka-3:
    <<: *kafka
    network_mode: service:host-3
    volumes_from: [host-3]
    environment:
      <<: *environment
      NODE: 3
      ADDRESS: ${ACKAUDIT_SUBNET:-10.213.92}.13
      DIRECT_PORT: 19094
      WIRE_PORT: 19194

networks:
  default:
    ipam:
      config: [{subnet: "${ACKAUDIT_SUBNET:-10.213.92}.0/24"}]
