//! `judge listen`.

mod request;

use self::request::Refusal;
use super::create::{StarterFlag, import, require_workspace};
use crate::render;
use crate::terminal::{self, say};
use anyhow::{Context, Result, bail};
use itertools::Itertools;
use judge_engine::{Document, Engine, one_line};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

/// The extension posts each problem to all of these.
const PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
const READ_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(super) struct Args {
    /// A port that you added in the extension's options [default: the first free one of its own]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    starter: StarterFlag,
}

impl Args {
    /// Imports each problem that arrives. Posts are answered by other threads, because the extension waits only half a second.
    pub(super) fn run(self, engine: Engine) -> judge_engine::Result<bool> {
        require_workspace(engine)?;
        engine.finder.workspace()?;
        let listeners = first_free(self.port.as_ref().map_or(&PORTS, std::slice::from_ref))?;
        let port = listeners[0].local_addr()?.port();
        let (sender, documents) = mpsc::channel();
        for listener in listeners {
            let sender = sender.clone();
            thread::spawn(move || serve(&listener, &sender));
        }
        say(format_args!(
            "Listening on localhost:{port}. Click Competitive Companion's button on a problem or \
             a contest; Ctrl-C stops."
        ));
        for document in documents {
            // Each problem changes the workspace, and so may its user.
            engine.finder.forget();
            if let Err(error) = import(engine, &document, self.starter) {
                terminal::error(format_args!(
                    "{}: {}",
                    one_line(&document.url),
                    render::error(&error)
                ));
            }
        }
        Ok(true)
    }
}

fn first_free(ports: &[u16]) -> Result<Vec<TcpListener>> {
    for &port in ports {
        match bind(port) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {}
            bound => return bound.with_context(|| format!("cannot listen on port {port}")),
        }
    }
    bail!(
        "another program listens on port {}; close it, or add a port in the extension's options \
         and name it with --port",
        ports.iter().format(", ")
    )
}

/// Listens on both loopback addresses. A browser may take `localhost` for either address. A machine without IPv6 has only the first.
fn bind(port: u16) -> io::Result<Vec<TcpListener>> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => Err(error),
        second => Ok([first].into_iter().chain(second).collect()),
    }
}

/// Starts a thread for each connection, so that an idle one holds up no other.
fn serve(listener: &TcpListener, documents: &Sender<Document>) {
    for stream in listener.incoming().flatten() {
        let documents = documents.clone();
        let _ = thread::Builder::new().spawn(move || answer(&stream, &documents));
    }
}

fn answer(mut stream: &TcpStream, documents: &Sender<Document>) -> io::Result<()> {
    stream.set_read_timeout(Some(READ_TIMEOUT))?;
    // Browsers open connections that they never use.
    if stream.peek(&mut [0])? == 0 {
        return Ok(());
    }
    let status = match request::read(stream) {
        Ok(document) => documents.send(document).map_or("503 Service Unavailable", |()| "200 OK"),
        Err(Refusal { status, reason }) => {
            terminal::warning(format_args!("refused a request: {}", one_line(&reason)));
            status
        }
    };
    let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    stream.write_all(reply.as_bytes())?;
    stream.shutdown(Shutdown::Write)?;
    // Closing with bytes unread would reset the connection, and could lose the reply.
    io::copy(&mut stream.take(Document::LARGEST), &mut io::sink()).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taken_port_is_passed_over() {
        let taken = bind(0).unwrap();
        let port = taken[0].local_addr().unwrap().port();
        for listener in first_free(&[port, 0]).unwrap() {
            let address = listener.local_addr().unwrap();
            assert!(address.ip().is_loopback() && address.port() != port);
        }
        assert!(first_free(&[port]).unwrap_err().to_string().contains("--port"));
    }
}
