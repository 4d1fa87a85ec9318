//! Times `toolgate proxy` beside its peers, and prints the proxy's tables of `docs/performance.md`.
//!
//! It needs Linux and `nginx`. `MCP_PROXY_CRATE` and `MCP_PROXY_PYPI` name the programs of those two
//! peers, each of which is otherwise left out, and `TOOLGATE` a command that is already built. An
//! argument runs only that part: `stdio`, `http`, `added` or `memory`.

mod client;
mod peers;
mod process;
mod server;
mod workload;

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use nix::sys::resource::{Resource, getrlimit, setrlimit};

use crate::client::{Client, OverHttp, OverStdio};
use crate::process::{Process, free_address};
use crate::workload::Calls;

/// The contenders take turns this often, so that a noisy moment hits them all.
const ROUNDS: usize = 21;
const TURN: Duration = Duration::from_millis(200);

struct Bench {
    toolgate: String,
    /// This program, which also plays the server and the relay.
    own: String,
    folder: tempfile::TempDir,
    http_server: (Process, String),
}

fn main() {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, most_files, most_files).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    match arguments.first().map(String::as_str) {
        Some("serve-stdio") => server::over_stdio(),
        Some("serve-http") => runtime.block_on(server::over_http(&arguments[1])),
        Some("copy") => server::copy(&arguments[1..]),
        part => runtime.block_on(Bench::new().run(|name| part.is_none_or(|part| part == name))),
    }
}

fn build() -> String {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--quiet",
        "--release",
        "--package",
        "toolgate-cli",
        "--target-dir",
        "target",
    ]);
    assert!(cargo.current_dir(&checkout).status().unwrap().success());
    checkout.join("target/release/toolgate").to_str().unwrap().to_owned()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// For each contender, the median over the rounds of its median round trip, in microseconds.
async fn round_trips(contenders: &mut [(impl Client, Calls)]) -> Vec<f64> {
    let mut medians = vec![Vec::new(); contenders.len()];
    for _ in 0..ROUNDS {
        for ((client, calls), medians) in contenders.iter_mut().zip(&mut medians) {
            let (start, mut times) = (Instant::now(), Vec::new());
            while start.elapsed() < TURN {
                times.push(client.time(calls).await.as_secs_f64() * 1e6);
            }
            medians.push(median(times));
        }
    }
    medians.into_iter().map(median).collect()
}

/// For each URL, the median over the rounds of the calls that 64 connections make in a second.
async fn throughputs(urls: &[&str]) -> Vec<f64> {
    let (mut contenders, calls) = (Vec::new(), Calls::usual(""));
    for url in urls {
        let clients =
            join_all((0..64).map(async |_| (OverHttp::open(url).await, calls.clone()))).await;
        contenders.push((clients, Vec::new()));
    }
    for _ in 0..ROUNDS {
        for (clients, rates) in &mut contenders {
            let start = Instant::now();
            let counts = join_all(clients.iter_mut().map(async |(client, calls)| {
                let mut count = 0.0;
                while start.elapsed() < TURN {
                    client.time(calls).await;
                    count += 1.0;
                }
                count
            }));
            rates.push(counts.await.iter().sum::<f64>() / start.elapsed().as_secs_f64());
        }
    }
    contenders.into_iter().map(|(_, rates)| median(rates)).collect()
}

fn print_times(row: &str, times: &[f64]) {
    let [direct, peer, ours] = times else { unreachable!() };
    println!(
        "| {row} | {direct:.1} µs | {peer:.1} µs | {ours:.1} µs | {:.2}x as long |",
        ours / peer
    );
}

impl Bench {
    fn new() -> Self {
        let (own, address) =
            (env::current_exe().unwrap().to_str().unwrap().to_owned(), free_address());
        Self {
            toolgate: env::var("TOOLGATE").unwrap_or_else(|_| build()),
            http_server: (Process::start(&[&own, "serve-http", &address]), address),
            folder: tempfile::tempdir().unwrap(),
            own,
        }
    }

    async fn run(&self, is_wanted: impl Fn(&str) -> bool) {
        println!(
            "| Row | No proxy | Peer | toolgate | Ratio |\n| --- | ---: | ---: | ---: | --- |"
        );
        if is_wanted("stdio") {
            self.stdio().await;
        }
        if is_wanted("http") {
            self.http().await;
        }
        if is_wanted("added") {
            self.added().await;
        }
        if is_wanted("memory") {
            self.memory().await;
        }
    }

    fn stdio_server(&self) -> [&str; 2] {
        [&self.own, "serve-stdio"]
    }

    fn direct_url(&self) -> String {
        format!("{}/mcp", self.http_server.1)
    }

    fn before_url(&self) -> peers::Listening {
        peers::toolgate(&self.toolgate, &["--url", &format!("http://{}", self.direct_url())])
    }

    fn before_child(&self) -> peers::Listening {
        peers::toolgate(&self.toolgate, &[&["--"][..], &self.stdio_server()].concat())
    }

    async fn stdio(&self) {
        for (size, calls) in [("", Calls::usual("")), (" of 100 kB", Calls::large())] {
            let mut contenders = Vec::new();
            for relay in [&[][..], &[&*self.own, "copy"], &[&*self.toolgate, "proxy", "--"]] {
                contenders.push((
                    OverStdio::open(&[relay, &self.stdio_server()].concat()).await,
                    calls.clone(),
                ));
            }
            print_times(
                &format!("stdio round trip{size}, against a copying relay"),
                &round_trips(&mut contenders).await,
            );
        }
    }

    async fn http(&self) {
        let (nginx, ours) =
            (peers::nginx(self.folder.path(), &self.http_server.1), self.before_url());
        let urls = [&*self.direct_url(), &nginx.1, &ours.1];
        for (size, calls) in [("", Calls::usual("")), (" of 100 kB", Calls::large())] {
            let mut contenders =
                join_all(urls.map(async |url| (OverHttp::open(url).await, calls.clone()))).await;
            print_times(
                &format!("HTTP round trip{size}, against nginx"),
                &round_trips(&mut contenders).await,
            );
        }
        let [direct, peer, ours] = throughputs(&urls).await[..] else { unreachable!() };
        let row = "Calls a second on 64 connections, against nginx";
        println!("| {row} | {direct:.0} | {peer:.0} | {ours:.0} | {:.2}x as long |", peer / ours);
    }

    /// From HTTP to a child, which is what both peers do.
    async fn added(&self) {
        let (folder, server) = (self.folder.path(), self.stdio_server());
        let crate_peer =
            env::var("MCP_PROXY_CRATE").map(|it| peers::mcp_proxy_crate(&it, folder, server));
        let pypi_peer = env::var("MCP_PROXY_PYPI").map(|it| peers::mcp_proxy_pypi(&it, server));
        let ours = self.before_child();
        for (name, peer, prefix) in [
            ("the mcp-proxy crate", crate_peer, peers::CRATE_PREFIX),
            ("PyPI's mcp-proxy", pypi_peer, ""),
        ] {
            let Ok((_process, url)) = peer else { continue };
            let urls = [(&self.direct_url(), ""), (&url, prefix), (&ours.1, "")];
            let mut contenders = join_all(
                urls.map(async |(url, prefix)| (OverHttp::open(url).await, Calls::usual(prefix))),
            )
            .await;
            let [direct, peer, ours] = round_trips(&mut contenders).await[..] else {
                unreachable!()
            };
            let (peer, ours) = (peer - direct, ours - direct);
            println!(
                "| Added latency, against {name} | {direct:.1} µs | +{peer:.1} µs | +{ours:.1} µs | {:.1}x less |",
                peer / ours
            );
        }
    }

    async fn memory(&self) {
        println!(
            "\n| Proxy | Idle, with 117 tools | After 100,000 calls | After a million | With 1,000 open streams |"
        );
        println!("| --- | ---: | ---: | ---: | ---: |");
        let mut client = OverStdio::open(
            &[&[&*self.toolgate, "proxy", "--"][..], &self.stdio_server()].concat(),
        )
        .await;
        let readings = under_load(&mut client, |it| it.process.megabytes()).await;
        println!("| stdio to a child | {readings} | |");
        for (name, (process, url)) in
            [("a URL", self.before_url()), ("a child", self.before_child())]
        {
            let readings =
                under_load(&mut OverHttp::open(&url).await, |_| process.megabytes()).await;
            let mut streams = Vec::new();
            for _ in 0..1000 {
                streams.push(OverHttp::subscribe(&url).await);
            }
            println!("| HTTP to {name} | {readings} | {:.1} MB |", process.megabytes());
        }
    }
}

async fn under_load<C: Client>(client: &mut C, megabytes: impl Fn(&C) -> f64) -> String {
    let (mut calls, mut readings) = (Calls::usual(""), Vec::new());
    for count in [0, 100_000, 900_000] {
        for _ in 0..count {
            client.time(&mut calls).await;
        }
        readings.push(format!("{:.1} MB", megabytes(client)));
    }
    readings.join(" | ")
}
