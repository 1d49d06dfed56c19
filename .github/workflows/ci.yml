name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24, cache: npm }
      - run: npm run build
      - run: npm run typecheck
      - run: npm run lint

  packages:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24, cache: npm }
      - uses: actions/setup-python@v5
        with: { python-version: '3.11' }
      - run: npm run build
      - run: scripts/check-python.sh
      - run: scripts/check-packages.sh

  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    services:
      postgres:
        image: postgres:17
        env:
          POSTGRES_PASSWORD: run-${{ github.run_id }}
        ports: ['127.0.0.1:15432:5432']
        options: --health-cmd "pg_isready --host=127.0.0.1" --health-interval 2s --health-retries 30
      redis:
        image: redis:7.4
        ports: ['127.0.0.1:16379:6379']
        options: --health-cmd "redis-cli ping" --health-interval 2s --health-retries 30
      # The image brings its own health check.
      eventstore:
        image: docker.kurrent.io/kurrent-lts/kurrentdb:26.0.3
        env:
          KURRENTDB_INSECURE: 'true'
          KURRENTDB_RUN_PROJECTIONS: None
          KURRENTDB_TELEMETRY_OPTOUT: 'true'
        ports: ['127.0.0.1:2113:2113']
    env:
      TEST_POSTGRES_URL: postgres://postgres:run-${{ github.run_id }}@127.0.0.1:15432/postgres
      TEST_REDIS_URL: redis://127.0.0.1:16379
      TEST_EVENTSTORE_URL: esdb://127.0.0.1:2113?tls=false
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: actions/setup-go@v5
        with: { go-version: stable, cache: false }
      # The suites that crash a server start their own from these programs.
      - name: Install PostgreSQL, Redis and hledger
        run: sudo apt-get update && sudo apt-get install --yes postgresql redis-server hledger
      - uses: mamba-org/setup-micromamba@v2
        with: { environment-name: tools, create-args: -c conda-forge seaweedfs }
      - name: Put SeaweedFS on the path
        run: sudo ln -s "$MAMBA_ROOT_PREFIX/envs/tools/bin/weed" /usr/local/bin/weed
      - name: Install stripe-mock, actionlint and docker-compose
        run: |
          go install github.com/stripe/stripe-mock@v0.208.0
          go install github.com/rhysd/actionlint/cmd/actionlint@latest
          tools="$(go env GOPATH)/bin"
          printf '#!/bin/sh\nexec docker compose "$@"\n' > "$tools/docker-compose"
          chmod +x "$tools/docker-compose"
          echo "$tools" >> "$GITHUB_PATH"
      - run: npm run test:all

  compose:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Make secrets
        run: |
          echo "MASTER_KEY=$(openssl rand -base64 32)" > .env
          for name in POSTGRES_OWNER POSTGRES_SERVICE REDIS; do
            echo "${name}_PASSWORD=$(openssl rand -hex 24)" >> .env
          done
      - run: docker compose up --build --wait api worker
      - name: Reach all three stores through the API
        run: |
          keys=$(docker compose run --rm -T api init --json)
          get() {
            key=$(jq --raw-output ".keys.$1" <<< "$keys")
            curl --fail --retry 5 --retry-all-errors --header "Authorization: Bearer $key" "http://127.0.0.1:8080$2"
          }
          get finance /v1/payments
          get admin /v1/jobs/failed
      - if: failure()
        run: docker compose logs
