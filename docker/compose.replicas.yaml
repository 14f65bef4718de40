# Two replicas on PostgreSQL behind nginx: docker compose -f docker/compose.replicas.yaml up --build
name: toolgate-replicas

x-replica: &replica
  build: {context: .., dockerfile: docker/Dockerfile}
  command: [serve, --config, /etc/toolgate/replicas.yaml]
  environment:
    TOOLGATE_PUBLIC_URL:
    TOOLGATE_SECRET_KEY: ${TOOLGATE_SECRET_KEY:?put the output of `openssl rand -hex 32` in docker/.env}
    POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?put the output of `openssl rand -hex 32` in docker/.env}
  volumes: ["./config:/etc/toolgate:ro"]
  depends_on:
    postgres: {condition: service_healthy}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 40s

services:
  one: *replica
  two: *replica
  postgres:
    image: postgres:17
    environment: {POSTGRES_USER: toolgate, POSTGRES_PASSWORD: *password}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, toolgate]
      interval: 3s
      retries: 20
    restart: unless-stopped
  balancer:
    image: nginx:stable
    ports: ["127.0.0.1:8750:8750"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    depends_on:
      one: {condition: service_healthy, restart: true}
      two: {condition: service_healthy, restart: true}
    restart: unless-stopped

# Fixed, so that trustedProxies can name it.
networks:
  default:
    ipam:
      config: [{subnet: 172.30.87.0/24}]
volumes:
  postgres:
