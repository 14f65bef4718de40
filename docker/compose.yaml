# One node on SQLite: docker compose -f docker/compose.yaml up --build
name: toolgate
services:
  toolgate:
    build: {context: .., dockerfile: docker/Dockerfile}
    ports: ["127.0.0.1:8750:8750"]
    environment: [TOOLGATE_PUBLIC_URL]
    volumes:
      - ./config:/etc/toolgate:ro
      - data:/var/lib/toolgate
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 40s
volumes:
  data:
