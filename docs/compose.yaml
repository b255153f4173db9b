name: tictactoe

services:
  tictactoe:
    build:
      context: ..
      dockerfile: docs/Dockerfile
    ports:
      - "3333:3333"
      - "8080:8080"
    environment:
      # For invitations. The container knows only its own address, which no friend can reach.
      TICTACTOE_ADVERTISE: "http://${ADDRESS:?put this machine's name or IP in .env}:8080/,telnet://${ADDRESS}:3333"
      TICTACTOE_SHUTDOWN_GRACE: 30s
    volumes:
      - rooms:/data
    # Longer than the grace above, so that public games can finish.
    stop_grace_period: 40s
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Sets the default of --max-connections. For each 1,000 more, add 50m to mem_limit.
    ulimits:
      nofile: 10000
    mem_limit: 768m

networks:
  default:
    # Otherwise Docker relays all IPv6 players, who then share one address. Needs Docker 27 or later.
    enable_ipv6: true

volumes:
  rooms:
