//! Reads one HTTP request, and lets through only what the extension would send.
//!
//! Any web page can post to localhost. But a browser marks such a post with the page's `Origin`,
//! asks first before it sends JSON, and keeps the page's own name in `Host`.

use itertools::Itertools;
use judge_engine::Document;
use std::io::{BufRead, BufReader, Read};

const LARGEST_HEAD: u64 = 16 << 10;

pub(super) struct Refusal {
    pub(super) status: &'static str,
    pub(super) reason: String,
}

fn require(holds: bool, status: &'static str, reason: &str) -> Result<(), Refusal> {
    holds.then_some(()).ok_or_else(|| Refusal { status, reason: reason.into() })
}

fn bad_request(error: impl Into<anyhow::Error>) -> Refusal {
    Refusal { status: "400 Bad Request", reason: format!("{:#}", error.into()) }
}

pub(super) fn read(stream: impl Read) -> Result<Document, Refusal> {
    let mut stream = BufReader::new(stream);
    let (mut head, mut limited) = (Vec::new(), stream.by_ref().take(LARGEST_HEAD));
    // Up to the empty line.
    while limited.read_until(b'\n', &mut head).map_err(bad_request)? > "\r\n".len() {}
    let mut body = vec![0; admit(&head)? as usize];
    stream.read_exact(&mut body).map_err(bad_request)?;
    Document::read(&body[..]).map_err(bad_request)
}

/// Checks the headers, and gives the length of the body.
fn admit(head: &[u8]) -> Result<u64, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    let is_whole = request.parse(head).map_err(bad_request)?.is_complete();
    require(is_whole, "400 Bad Request", "its headers are cut off or too long")?;
    let values = |name: &'static str| {
        let named = request.headers.iter().filter(move |own| own.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value).to_ascii_lowercase())
    };
    let only = |name| values(name).exactly_one().unwrap_or_default();
    require(values("origin").all(is_extension), "403 Forbidden", "it comes from a web page")?;
    require(is_loopback(&only("host")), "403 Forbidden", "its Host is not localhost")?;
    require(request.method == Some("POST"), "405 Method Not Allowed", "it is not a POST")?;
    let is_json = only("content-type").split(';').next().map(str::trim) == Some("application/json");
    require(is_json, "415 Unsupported Media Type", "its Content-Type is not application/json")?;
    let length = only("content-length").parse();
    require(length.is_ok(), "411 Length Required", "it has no Content-Length")?;
    let length = length.unwrap_or_default();
    require(
        length <= Document::LARGEST,
        "413 Content Too Large",
        &format!("it is over {} MiB", Document::LARGEST_MB),
    )?;
    Ok(length)
}

/// Whether the origin is a browser extension, such as `chrome-extension://…` and `moz-extension://…`.
fn is_extension(origin: String) -> bool {
    origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
}

fn is_loopback(host: &str) -> bool {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    ["localhost", "127.0.0.1", "[::1]"].contains(&with_port.map_or(host, |(name, _)| name))
}
