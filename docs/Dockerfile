# From the root of the repository: docker build -f docs/Dockerfile -t tictactoe .

FROM docker.io/library/rust:1 AS build
WORKDIR /src
COPY . .
# Linked statically, so that the image needs no other file, not even /dev/urandom.
RUN RUSTFLAGS='--cfg getrandom_backend="linux_getrandom"' cargo rustc --locked --release --bin tictactoe -- -C target-feature=+crt-static -C strip=symbols
# The image has no shell to make this folder with.
RUN mkdir /data

FROM scratch
COPY --from=build /src/target/release/tictactoe /tictactoe
COPY --from=build --chown=65534:65534 /data /data
USER 65534:65534
# A new volume takes its owner from the folder above.
VOLUME /data
ENV TICTACTOE_DATA_DIR=/data
# Every interface of the container. Whoever publishes its ports decides who can reach them.
ENV TICTACTOE_PUBLIC=true
ENV TICTACTOE_WEB_PORT=8080
# A Kubernetes service named tictactoe-web overwrites the variable above with its own address.
ENV TICTACTOE_FALLBACK_WEB_PORT=8080
# By default a container is killed 10 seconds after it is told to stop, and goodbyes take up to 3.
ENV TICTACTOE_SHUTDOWN_GRACE=7s
EXPOSE 3333 8080
ENTRYPOINT ["/tictactoe"]
