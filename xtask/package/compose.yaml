# A server with PostgreSQL. Set POSTGRES_PASSWORD, then run `docker compose up` in this folder.
# The port is open to this machine alone. For other people, put a proxy with TLS in front of it.
name: flicker
services:
  server:
    build:
      context: ../..
      dockerfile: xtask/package/Containerfile
    command:
      - serve
      - --listen=0.0.0.0:7457
      - --public-url=${FLICKER_PUBLIC_URL:-http://127.0.0.1:7457}
    environment:
      FLICKER_DATABASE: postgres://flicker@database/flicker
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    ports:
      - 127.0.0.1:7457:7457
    depends_on:
      database:
        condition: service_healthy
    # The server gives requests ten seconds to end.
    stop_grace_period: 15s
    restart: unless-stopped
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: flicker
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # While it sets itself up, PostgreSQL answers on its socket but not on the network.
      test: pg_isready --host 127.0.0.1 --username flicker
      interval: 2s
      retries: 30
    restart: unless-stopped
volumes:
  database:
