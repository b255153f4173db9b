//! The header of the PROXY protocol, in which a proxy says whose connection this is.

use std::net::IpAddr;

use bytes::{Buf, BytesMut};
use proxy_header::{Error, ParseConfig, ProxyHeader};
use tokio::io::{AsyncRead, AsyncReadExt};

/// Version 2 allows 64 KiB of extensions. Proxies send a few hundred bytes at most.
const LONGEST: usize = 4 * 1024;
/// The signature of version 2 and its command `LOCAL`, which the parser does not tell from an
/// address that is unknown.
const LOCAL: &[u8] = b"\r\n\r\n\0\r\nQUIT\n\x20";

#[derive(Debug, PartialEq)]
pub enum Header {
    /// The connection is the proxy's own: a health check, or for HAProxy also a client that has no
    /// IP address.
    Local { input: BytesMut },
    Client {
        /// `None` if the client has no IP address, or the proxy does not know it.
        address: Option<IpAddr>,
        /// The client's own input that was read along with the header.
        input: BytesMut,
    },
}

/// Reads a header of either version. `None` if the input ends first, or is something else.
pub async fn read_header(stream: &mut (impl AsyncRead + Unpin)) -> Option<Header> {
    let mut input = BytesMut::new();
    loop {
        match ProxyHeader::parse(&input, ParseConfig::default()) {
            Ok((_, length)) if input.starts_with(LOCAL) => {
                return Some(Header::Local { input: input.split_off(length) });
            }
            Ok((header, length)) => {
                let address = header.proxied_address().map(|it| it.source.ip().to_canonical());
                input.advance(length);
                return Some(Header::Client { address, input });
            }
            Err(Error::BufferTooShort) => {}
            Err(_) => return None,
        }
        let room = LONGEST - input.len();
        stream.take(room as u64).read_buf(&mut input).await.ok().filter(|&count| count > 0)?;
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    const V2: &[u8] = b"\r\n\r\n\0\r\nQUIT\n";

    /// Version 2 over IPv4 from 192.0.2.7, with an extension of this many bytes.
    fn v2_with_padding(padding: u16) -> Vec<u8> {
        let ends = [192, 0, 2, 7, 192, 0, 2, 1, 0x80, 0, 0x0d, 0x05];
        let [length, noop] = [15 + padding, padding].map(u16::to_be_bytes);
        [V2, b"\x21\x11", &length, &ends, b"\x04", &noop, &vec![0; padding.into()]].concat()
    }

    fn headers() -> [(Vec<u8>, Option<&'static str>); 6] {
        [
            (b"PROXY TCP4 192.0.2.7 192.0.2.1 32768 3333\r\n".into(), Some("192.0.2.7")),
            (b"PROXY TCP6 2001:db8::7 ::1 32768 3333\r\n".into(), Some("2001:db8::7")),
            (b"PROXY TCP6 ::ffff:192.0.2.7 ::1 32768 3333\r\n".into(), Some("192.0.2.7")),
            (b"PROXY UNKNOWN\r\n".into(), None),
            (v2_with_padding(300), Some("192.0.2.7")),
            ([V2, b"\x21\0\0\0"].concat(), None),
        ]
    }

    fn read(mut bytes: &[u8]) -> Option<Header> {
        read_header(&mut bytes).now_or_never().unwrap()
    }

    #[tokio::test]
    async fn wherever_the_reads_are_cut_the_address_is_found_and_no_input_is_lost() {
        for (header, expected) in headers() {
            let bytes = [&header[..], b"5\r\nquit\r\n"].concat();
            for cut in 0..bytes.len() {
                let mut stream = AsyncReadExt::chain(&bytes[..cut], &bytes[cut..]);
                let Some(Header::Client { address, input }) = read_header(&mut stream).await else {
                    panic!("{} cut at {cut}", header.escape_ascii())
                };
                assert_eq!(address, expected.map(|it| it.parse().unwrap()));
                let mut input = Vec::from(input);
                stream.read_to_end(&mut input).await.unwrap();
                assert_eq!(input, b"5\r\nquit\r\n");
            }
        }
    }

    #[test]
    fn local_has_no_address_and_keeps_what_follows_it() {
        let header = read(&[V2, b"\x20\0\0\0play"].concat());
        assert_eq!(header, Some(Header::Local { input: "play".into() }));
    }

    #[test]
    fn a_header_may_be_long_but_not_endless() {
        assert!(read(&v2_with_padding(4096 - 31)).is_some());
        assert_eq!(read(&v2_with_padding(4096 - 30)), None);
        assert_eq!(read(format!("PROXY TCP4 {:200}", "").as_bytes()), None);
    }

    #[test]
    fn no_part_of_a_header_is_one_and_no_damaged_one_causes_a_panic() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (header, _) in headers() {
            assert!((0..header.len()).all(|cut| read(&header[..cut]).is_none()));
            for _ in 0..2000 {
                let mut damaged = header.clone();
                for _ in 0..rng.u8(1..4) {
                    damaged[rng.usize(..header.len().min(48))] = rng.u8(..);
                }
                assert!(read(&damaged).is_none() || b"P\r".contains(&damaged[0]));
            }
        }
    }
}
