# Laid over compose.yaml, this puts the page at https://ADDRESS/. Needs Compose 2.24.4 or later.

services:
  tictactoe:
    # Port 8080 is no longer published, so only Caddy can say who a browser is.
    ports: !override
      - "3333:3333"
    # This makes Caddy stop last, so that browsers can finish their games.
    depends_on: [caddy]
    environment:
      TICTACTOE_ADVERTISE: "https://${ADDRESS}/,telnet://${ADDRESS}:3333"
      # Caddy has an address of the engine's choosing, in one of these networks.
      TICTACTOE_WEB_PROXY_FROM: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7

  caddy:
    image: docker.io/library/caddy:2
    command: caddy reverse-proxy --from https://${ADDRESS} --to tictactoe:8080
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data
    restart: unless-stopped

volumes:
  certificates:
