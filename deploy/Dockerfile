# From the checkout's root: docker build -f deploy/Dockerfile -t tine .
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /tine ./cmd/tine

FROM debian:12-slim
# git and ssh fetch repos, and tini reaps the helpers that they leave behind.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 7700 --user-group --create-home --home-dir /var/lib/tine tine
COPY --from=build /tine /usr/local/bin/tine
USER 7700:7700
ENV HOME=/var/lib/tine
WORKDIR /var/lib/tine
EXPOSE 7700
ENTRYPOINT ["tini", "--", "tine"]
CMD ["--help"]
