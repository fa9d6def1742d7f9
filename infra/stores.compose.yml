# One Kafka broker and one MongoDB node. docker-compose.yml includes this file, and `milepost up`
# runs it where Docker is all there is.

x-store: &store
  restart: unless-stopped
  stop_grace_period: 30s
  ulimits: { nofile: 64000 }
  logging: { driver: local }

# Both servers open their port only after recovery, and the images' own tools take seconds to start.
x-patience: &patience
  interval: 5s
  timeout: 5s
  start_period: 10m

services:
  kafka:
    <<: *store
    image: apache/kafka:4.4.0
    ports: ['127.0.0.1:${KAFKA_PORT:-9092}:9092']
    volumes: ['kafka:/var/lib/kafka/data']
    healthcheck:
      <<: *patience
      test: [CMD, bash, -c, ': < /dev/tcp/127.0.0.1/9094']
    environment:
      CLUSTER_ID: bWlsZXBvc3QtY2x1c3Rlcg
      KAFKA_HEAP_OPTS: -Xms256m -Xmx1g
      KAFKA_LOG4J_ROOT_LOGLEVEL: WARN
      KAFKA_LOG_DIRS: /var/lib/kafka/data

      KAFKA_LISTENERS: HOST://0.0.0.0:9092,INNER://0.0.0.0:9094,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:${KAFKA_PORT:-9092},INNER://kafka:9094
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:SASL_PLAINTEXT,INNER:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INNER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LISTENER_NAME_HOST_PLAIN_SASL_JAAS_CONFIG: &login >-
        org.apache.kafka.common.security.plain.PlainLoginModule required username="milepost"
        password="${KAFKA_PASSWORD:?run infra/make-env.sh}" user_milepost="${KAFKA_PASSWORD}";
      KAFKA_LISTENER_NAME_INNER_PLAIN_SASL_JAAS_CONFIG: *login
      KAFKA_LISTENER_NAME_CONTROLLER_PLAIN_SASL_JAAS_CONFIG: *login

      # The rest is as in kafka-settings.ts, which has the reasons.
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_NODE_ID: 1
      KAFKA_BROKER_SESSION_TIMEOUT_MS: 3000
      KAFKA_BROKER_HEARTBEAT_INTERVAL_MS: 500
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
      KAFKA_SASL_MECHANISM_INTER_BROKER_PROTOCOL: PLAIN
      KAFKA_SASL_MECHANISM_CONTROLLER_PROTOCOL: PLAIN
      KAFKA_LOG_CLEANER_DEDUPE_BUFFER_SIZE: 33554432
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_RETENTION_MINUTES: 5256000
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 3
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_NUM_PARTITIONS: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR: 1
      KAFKA_LOG_FLUSH_INTERVAL_MS: 1000
      KAFKA_LOG_FLUSH_SCHEDULER_INTERVAL_MS: 250

  mongodb:
    <<: *store
    image: mongo:8.0
    user: mongodb
    # The same port inside and outside, so that the node finds itself at the address that clients use.
    ports: ['127.0.0.1:${MONGODB_PORT:-27017}:${MONGODB_PORT:-27017}']
    volumes: ['mongodb:/data/db']
    healthcheck:
      <<: *patience
      test: [CMD, bash, -c, ': < /dev/tcp/127.0.0.1/${MONGODB_PORT:-27017}']
    environment:
      MONGODB_KEY: ${MONGODB_KEY:?run infra/make-env.sh}
    # It asks for a login from its first second. replica-set.ts makes the set and the user with the key.
    command:
      - bash
      - -ec
      - >-
        umask 077; echo "$$MONGODB_KEY" > /tmp/mongodb.key;
        exec mongod --dbpath /data/db --bind_ip 0.0.0.0 --port ${MONGODB_PORT:-27017} --nounixsocket --quiet
        --replSet milepost --oplogSize 1024 --wiredTigerCacheSizeGB ${MONGODB_CACHE_GB:-1}
        --auth --keyFile /tmp/mongodb.key --setParameter enableLocalhostAuthBypass=false
        --setParameter shutdownTimeoutMillisForSignaledShutdown=0
        --setParameter minSnapshotHistoryWindowInSeconds=5

volumes:
  kafka:
  mongodb:
