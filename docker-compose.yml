# One machine: EventStoreDB holds the log, PostgreSQL the read models and the vault, and Redis the job queues.
# docs/deploying.md has the steps.
name: countersign

x-stores: &stores
  EVENT_LOG_URL: esdb://eventstore:2113?tls=false
  DATABASE_URL: postgres://countersign:${POSTGRES_SERVICE_PASSWORD:?set it in .env}@postgres:5432/countersign

x-countersign: &countersign
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

x-service: &service
  <<: *countersign
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - path: .env.service
      required: false
  environment:
    <<: *stores
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379
    MASTER_KEY: ${MASTER_KEY:?set it in .env}
    PUBLIC_URL: ${PUBLIC_URL:-http://localhost:8080}
    ERASURE_LIST: /data/erasures.list
  # Apart from the databases, so that restoring them does not take it back in time.
  volumes: ['erasures:/data']
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - "fetch('http://127.0.0.1:8080/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"
    interval: 5s
    timeout: 5s
    start_period: 90s

services:
  api:
    <<: *service
    command: [api]
    ports: ['127.0.0.1:8080:8080']

  worker:
    <<: *service
    command: [worker]

  migrate:
    <<: *countersign
    command: [migrate]
    environment:
      <<: *stores
      OWNER_URL: postgres://postgres:${POSTGRES_OWNER_PASSWORD:?set it in .env}@postgres:5432/countersign
    healthcheck: { disable: true }
    depends_on:
      eventstore: { condition: service_healthy }
      postgres: { condition: service_healthy }

  # KurrentDB is EventStoreDB's present name. Without TLS it checks no passwords, so it publishes no port.
  eventstore:
    image: docker.kurrent.io/kurrent-lts/kurrentdb:26.0.3
    restart: unless-stopped
    environment:
      KURRENTDB_CLUSTER_SIZE: '1'
      KURRENTDB_INSECURE: 'true'
      KURRENTDB_RUN_PROJECTIONS: None
      KURRENTDB_TELEMETRY_OPTOUT: 'true'
    volumes: ['eventstore:/var/lib/kurrentdb']
    healthcheck:
      test: [CMD, curl, --fail, --silent, 'http://localhost:2113/health/live']
      interval: 5s
      timeout: 5s
      start_period: 120s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: countersign
      POSTGRES_PASSWORD: ${POSTGRES_OWNER_PASSWORD:?set it in .env}
      SERVICE_PASSWORD: ${POSTGRES_SERVICE_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./scripts/service-role.sql:/docker-entrypoint-initdb.d/service-role.sql:ro
    healthcheck:
      # Over TCP, because the server that runs the first-start scripts listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres, --dbname=countersign]
      interval: 5s
      timeout: 5s
      start_period: 60s

  redis:
    image: redis:7.4
    restart: unless-stopped
    command:
      - redis-server
      - --appendonly
      - 'yes'
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?set it in .env}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes: ['redis:/data']
    healthcheck:
      test: [CMD-SHELL, 'redis-cli ping | grep -q PONG']
      interval: 5s
      timeout: 5s
      start_period: 30s

volumes:
  erasures:
  eventstore:
  postgres:
  redis:
