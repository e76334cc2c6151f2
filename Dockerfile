FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The context has no .git to take a version from.
ARG VERSION=devel
RUN CGO_ENABLED=1 go build -trimpath -ldflags="-s -X main.version=${VERSION}" -o /out/netbreed ./cmd/api

FROM debian:bookworm-slim
# curl is for the health check, and the certificates for TLS to PostgreSQL.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin netbreed \
    && install -d -o netbreed -g netbreed -m 700 /data
COPY --from=build /out/netbreed /usr/local/bin/netbreed
USER 10001:10001
WORKDIR /data
# On this address the service refuses to start without NETBREED_TOKEN.
ENV NETBREED_ADDR=0.0.0.0:8080 NETBREED_DB=/data/netbreed.db
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["netbreed"]
