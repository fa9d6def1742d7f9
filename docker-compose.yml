# Milepost on one machine: sh infra/make-env.sh && docker compose up --detach
# See docs/deployment.md.
name: milepost

include: [infra/stores.compose.yml]

x-service: &service
  restart: unless-stopped
  logging: { driver: local }
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

x-image: &image
  <<: *service
  build: { context: ., dockerfile: infra/Dockerfile }
  init: true
  read_only: true
  tmpfs: [/tmp]

x-milepost: &milepost
  <<: *image
  # The supervisor gives its processes 40 seconds to drain.
  stop_grace_period: 45s
  depends_on:
    kafka: { condition: service_healthy }
    mongodb-setup: { condition: service_completed_successfully }
    registry: { condition: service_healthy }
  env_file: .env
  environment:
    KAFKA_BROKERS: kafka:9094
    KAFKA_USERNAME: milepost
    KAFKA_PASSWORD: ${KAFKA_PASSWORD}
    MONGODB_URI: mongodb://milepost:${MONGODB_PASSWORD}@mongodb:${MONGODB_PORT:-27017}/milepost?authSource=admin&directConnection=true
    SCHEMA_REGISTRY_URL: http://milepost:${REGISTRY_PASSWORD}@registry:8081
    SMTP_URL: ${SMTP_URL:-smtp://mail:1025}
    MILEPOST_ADMIN_KEY: ${MILEPOST_ADMIN_KEY:?run infra/make-env.sh}
    MILEPOST_SECRET: ${MILEPOST_SECRET:?run infra/make-env.sh}
    MILEPOST_PUBLIC_URL: ${MILEPOST_PUBLIC_URL:-http://127.0.0.1:${API_PORT:-8080}}
    # For `docker compose exec api milepost …`.
    MILEPOST_URL: http://api:8080
    MILEPOST_KEY: ${MILEPOST_ADMIN_KEY}

services:
  api:
    <<: *milepost
    command: [run, 'api=${API_PROCESSES:-1}', --host, 0.0.0.0, --port, '8080']
    ports: ['${API_HOST:-127.0.0.1}:${API_PORT:-8080}:8080']

  workers:
    <<: *milepost
    command: [run, workers, --host, 0.0.0.0, --port, '8080']
    deploy:
      replicas: ${WORKERS:-1}

  mongodb-setup:
    <<: *image
    restart: 'no'
    entrypoint: [node, dist/infra/set-up-mongodb.js]
    command: ['mongodb:${MONGODB_PORT:-27017}']
    healthcheck: { disable: true }
    depends_on:
      mongodb: { condition: service_healthy }
    environment:
      MONGODB_KEY: ${MONGODB_KEY}
      MONGODB_PASSWORD: ${MONGODB_PASSWORD:?run infra/make-env.sh}

  registry:
    <<: *service
    image: confluentinc/cp-schema-registry:8.0.6
    ports: ['127.0.0.1:${REGISTRY_PORT:-8081}:8081']
    depends_on:
      kafka: { condition: service_healthy }
    healthcheck:
      test: [CMD, bash, -c, ': < /dev/tcp/127.0.0.1/8081']
      interval: 5s
      start_period: 2m
    configs:
      - { source: registry-login, target: /etc/schema-registry/login.conf }
      - { source: registry-users, target: /etc/schema-registry/users.properties }
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_LOG4J_ROOT_LOGLEVEL: WARN
      SCHEMA_REGISTRY_OPTS: -Djava.security.auth.login.config=/etc/schema-registry/login.conf
      SCHEMA_REGISTRY_AUTHENTICATION_METHOD: BASIC
      SCHEMA_REGISTRY_AUTHENTICATION_REALM: Registry
      SCHEMA_REGISTRY_AUTHENTICATION_ROLES: admin
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: SASL_PLAINTEXT://kafka:9094
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1
      SCHEMA_REGISTRY_KAFKASTORE_SECURITY_PROTOCOL: SASL_PLAINTEXT
      SCHEMA_REGISTRY_KAFKASTORE_SASL_MECHANISM: PLAIN
      SCHEMA_REGISTRY_KAFKASTORE_SASL_JAAS_CONFIG: >-
        org.apache.kafka.common.security.plain.PlainLoginModule required
        username="milepost" password="${KAFKA_PASSWORD}";

  # Catches all mail until SMTP_URL is set. It holds sign-in links, hence the password.
  mail:
    <<: *service
    image: axllent/mailpit:v1.30.1
    user: nobody
    ports: ['127.0.0.1:${MAILPIT_PORT:-8025}:8025']
    healthcheck:
      test: [CMD, /mailpit, readyz]
      interval: 5s
    environment:
      MP_SMTP_BIND_ADDR: 0.0.0.0:1025
      MP_UI_BIND_ADDR: 0.0.0.0:8025
      MP_UI_AUTH: milepost:${MAILPIT_PASSWORD:?run infra/make-env.sh}
      MP_SMTP_DISABLE_RDNS: 'true'
      MP_DISABLE_VERSION_CHECK: 'true'

configs:
  registry-login:
    content: |
      Registry {
        org.eclipse.jetty.security.jaas.spi.PropertyFileLoginModule required
        file="/etc/schema-registry/users.properties";
      };
  registry-users:
    content: |
      milepost: ${REGISTRY_PASSWORD:?run infra/make-env.sh},admin
