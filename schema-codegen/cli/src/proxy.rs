//! `toolgate proxy`.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::ValueEnum;
use toolgate::{Formats, Options, Repairs};
use toolgate_codegen::__private::syntax_error;
use toolgate_codegen::Diagnostic;
use toolgate_proxy::{Listen, Log, Mode, Pin, Settings};

use crate::report::{Format, Status, shown};
use crate::server::{Server, seconds};
use crate::snapshot;

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub struct Args {
    #[command(flatten)]
    server: Server,
    /// Report what is wrong, but reject and change nothing.
    #[arg(long)]
    observe: bool,
    /// Repair a call's usual slips, such as "5" for 5, instead of rejecting it.
    #[arg(long)]
    repair: bool,
    /// Reject an undeclared argument that is a near miss of a declared one.
    #[arg(long)]
    reject_misspellings: bool,
    /// Pass calls to tools that the server does not list, unchecked.
    #[arg(long)]
    allow_unlisted: bool,
    /// Hide and refuse every tool that is not in this snapshot, or differs from it.
    #[arg(long, value_name = "FILE")]
    pin: Option<PathBuf>,
    /// Check the `format` keyword, and refuse a tool that names an unknown format.
    #[arg(long)]
    assert_formats: bool,
    /// Check the formats that are known, and ignore the others.
    #[arg(long, conflicts_with = "assert_formats")]
    known_formats: bool,
    /// Refuse a tool whose schemas need translation from an older draft or another spelling.
    #[arg(long)]
    no_translate: bool,
    /// The largest message in either direction, in bytes or with KiB, MiB or GiB.
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_parser = size)]
    max_message_size: usize,
    /// How long a call waits when the proxy must ask for the server's tools.
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    list_timeout: Duration,
    /// How to write rejections to standard error.
    #[arg(long, value_enum)]
    log_format: Option<LogFormat>,
    #[command(flatten, next_help_heading = "Clients over HTTP")]
    http: Http,
}

#[derive(clap::Args)]
struct Http {
    /// Serve Streamable HTTP at HOST:PORT, or at a PORT on loopback.
    #[arg(long, value_name = "ADDR", value_parser = address, conflicts_with = "header_env")]
    listen: Option<SocketAddr>,
    /// Let in web pages of this origin, besides those on loopback.
    #[arg(long, value_name = "ORIGIN", requires = "listen", value_parser = origin)]
    allow_origin: Vec<String>,
    /// Let in requests for this host name, besides those for loopback.
    #[arg(long, value_name = "HOST", requires = "listen")]
    allow_host: Vec<String>,
    /// How many sessions may have a child at once.
    #[arg(long, value_name = "COUNT", default_value_t = 64, requires = "listen")]
    max_sessions: usize,
    /// How long a child lives with no request and no open stream.
    #[arg(long, value_name = "SECONDS", default_value = "1800", requires = "listen", value_parser = seconds)]
    idle_timeout: Duration,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    /// For people.
    Text,
    /// One JSON object per line.
    Json,
}

pub fn run(args: Args, format: Format) -> ExitCode {
    let log = match (args.log_format, format) {
        (Some(LogFormat::Json), _) | (None, Format::Json) => Log::Json,
        _ => Log::Text,
    };
    ExitCode::from(start(args, log).unwrap_or_else(|message| {
        log.event("error", format_args!("error: {message}"));
        Status::Unusable as u8
    }))
}

fn start(args: Args, log: Log) -> Result<u8, String> {
    let formats = match (args.assert_formats, args.known_formats) {
        (true, _) => Formats::Assertion,
        (_, true) => Formats::Known,
        _ => Formats::Annotation,
    };
    let settings = Settings {
        options: Options::new().formats(formats).translate(!args.no_translate),
        mode: if args.observe { Mode::Observe } else { Mode::Enforce },
        repairs: if args.repair { Repairs::ALL } else { Repairs::NONE },
        rejects_misspellings: args.reject_misspellings,
        allows_unlisted: args.allow_unlisted,
        pin: args.pin.as_deref().map(read_pin).transpose()?,
        most_bytes: args.max_message_size,
        list_timeout: args.list_timeout,
        log,
    };
    let Http { listen, allow_origin, allow_host, max_sessions, idle_timeout } = args.http;
    let listen = listen.map(|address| Listen {
        address,
        origins: allow_origin,
        hosts: allow_host,
        most_sessions: max_sessions,
        idle_timeout,
    });
    let ending = toolgate_proxy::run(settings, listen, args.server.resolve()?);
    Ok(ending.map_err(|error| error.to_string())?.code())
}

fn read_pin(path: &Path) -> Result<Pin, String> {
    let pin = snapshot::read(path).map_err(|error| error.to_string()).and_then(|text| {
        let cause = |fault: Diagnostic| match fault.position() {
            Some(at) => format!("{}, at line {} column {}", fault.message(), at.line, at.column),
            None => fault.message().to_owned(),
        };
        Pin::read(&text).map_err(|reason| syntax_error(&text).map_or(reason, cause))
    });
    pin.map_err(|cause| format!("cannot pin {}: {cause}", shown(path.display())))
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    if let Ok(port) = text.trim_start_matches(':').parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found: Vec<_> = text.to_socket_addrs().into_iter().flatten().collect();
    let first = found.iter().find(|it| it.is_ipv4()).or(found.first());
    first.copied().ok_or("expected a port, or a host and a port as in 127.0.0.1:8080")
}

fn origin(text: &str) -> Result<String, &'static str> {
    let text = text.trim_end_matches('/');
    let is_origin = text.split_once("://").is_some_and(|(_, host)| !host.contains(['/', '*']));
    is_origin.then(|| text.to_owned()).ok_or("expected an origin, as in https://app.example.com")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let (number, unit) =
        text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len()));
    let unit: Option<usize> = match &*unit.trim().to_ascii_lowercase() {
        "" | "b" => Some(1),
        "k" | "kib" => Some(1 << 10),
        "m" | "mib" => Some(1 << 20),
        "g" | "gib" => Some(1 << 30),
        _ => None,
    };
    let size = unit.zip(number.parse().ok()).and_then(|(unit, number)| unit.checked_mul(number));
    size.filter(|&size| size > 0).ok_or("expected a number of bytes, KiB, MiB or GiB, as in 4MiB")
}
