//! What a browser does for its page: it speaks the WebSocket protocol, and answers pings.

use futures::{SinkExt, StreamExt};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, split};
use tokio_tungstenite::{
    client_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};

/// Relays between the lines of `page` and the messages of a WebSocket over `network`. When the page
/// ends its input, the link drops without a close frame.
pub async fn relay(page: DuplexStream, network: DuplexStream) {
    // A page that does not read must hold up the server's output, as a pipe does.
    let config = WebSocketConfig::default().read_buffer_size(256);
    let opened = client_async_with_config("ws://localhost/ws", network, Some(config)).await;
    let Ok((socket, _)) = opened else { return };
    let ((mut outgoing, mut incoming), (typed, mut screen)) = (socket.split(), split(page));
    let send = async {
        let mut lines = BufReader::new(typed).lines();
        while let Ok(Some(line)) = lines.next_line().await {
            // A server that has closed takes nothing, and its last output may be unread.
            let _ = outgoing.send(Message::text(line)).await;
        }
    };
    let receive = async {
        while let Some(Ok(message)) = incoming.next().await {
            if let Message::Text(text) = message {
                let _ = screen.write_all(format!("{text}\r\n").as_bytes()).await;
            }
        }
    };
    tokio::select! {
        biased;
        () = receive => {}
        () = send => {}
    }
}
