# One service on SQLite:
#   NETBREED_TOKEN=… docker compose up
# A cluster on PostgreSQL:
#   NETBREED_TOKEN=… POSTGRES_PASSWORD=… docker compose up --scale worker=4 api worker

x-netbreed: &netbreed
  build:
    context: .
    args:
      VERSION: ${VERSION:-devel}
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 20s
  healthcheck:
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/readyz"]
    interval: 10s
    timeout: 5s
    start_period: 30s

x-token: &token
  NETBREED_TOKEN: ${NETBREED_TOKEN:?set it to a long random string}

x-cluster: &cluster
  <<: *token
  NETBREED_DB: postgres://netbreed@postgres/netbreed
  # Compose would demand a required variable outside the profile too. Left
  # empty, this one makes PostgreSQL refuse to start.
  PGPASSWORD: ${POSTGRES_PASSWORD:-}

services:
  netbreed:
    <<: *netbreed
    environment: *token
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["sqlite:/data"]

  api:
    <<: *netbreed
    profiles: [cluster]
    environment:
      <<: *cluster
      NETBREED_WORKERS: "0"
    ports: ["127.0.0.1:8081:8080"]
    depends_on:
      postgres: {condition: service_healthy}

  worker:
    <<: *netbreed
    profiles: [cluster]
    environment: *cluster
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:15-bookworm
    profiles: [cluster]
    restart: unless-stopped
    user: postgres
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: netbreed
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=netbreed]
      interval: 5s
      timeout: 5s
      start_period: 30s

volumes:
  sqlite:
  postgres:
