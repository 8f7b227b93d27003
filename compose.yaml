# Postgres, a Tower and the console. docs/deployment.md says what to put in .env and tower.env.
name: layover

x-guarded: &guarded
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    <<: *guarded
    image: postgres:17
    user: postgres
    environment:
      POSTGRES_USER: layover
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?Set it in .env to a long random text}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, layover]
      interval: 5s
      start_period: 60s

  tower:
    <<: *guarded
    build:
      context: .
      dockerfile: apps/tower/Dockerfile
      args:
        AGENT_CLIS: ${AGENT_CLIS:-}
    depends_on:
      postgres:
        condition: service_healthy
    env_file:
      - path: tower.env
        required: false
    environment:
      DATABASE_URL: postgres://layover@postgres:5432/layover
      PGPASSWORD: *password
      LAYOVER_PUBLIC_URL: ${LAYOVER_PUBLIC_URL:-http://127.0.0.1:7879}
    volumes:
      - tower:/home/node
      - ${FACTORY_DIR:?Set it in .env to the folder with layover.toml}:/factory
    networks: [default, database]
    ports: ["127.0.0.1:7878:7878"]
    # SIGTERM drains. Keep this above your agents' timeout.
    stop_grace_period: 1h

  console:
    <<: *guarded
    build:
      context: .
      dockerfile: apps/console/Dockerfile
    depends_on: [tower]
    init: true
    environment:
      TOWER_URL: http://tower:7878
    ports: ["127.0.0.1:7879:7879"]

networks:
  database:
    internal: true

volumes:
  postgres:
  tower:
