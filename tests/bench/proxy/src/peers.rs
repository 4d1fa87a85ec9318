//! Starts each proxy for HTTP clients, set up as its own manual has it for speed.

use std::fs;
use std::path::Path;

use crate::process::{Process, free_address};

/// A proxy and its URL, without the scheme.
pub type Listening = (Process, String);

pub fn toolgate(program: &str, server: &[&str]) -> Listening {
    let address = free_address();
    let command = [&[program, "proxy", "--listen", &address], server].concat();
    (Process::start(&command), format!("{address}/mcp"))
}

/// One worker, as toolgate has one thread, with connections to the server kept alive and no log.
pub fn nginx(folder: &Path, server: &str) -> Listening {
    let (address, file) = (free_address(), folder.join("nginx.conf"));
    let folder = folder.to_str().unwrap();
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {folder};"));
    let config = format!(
        "daemon off; worker_processes 1; pid {folder}/nginx.pid; events {{ worker_connections 4096; }}
        http {{
            access_log off; keepalive_requests 100000000; client_body_buffer_size 1m; {}
            upstream server {{ server {server}; keepalive 256; keepalive_requests 100000000; }}
            server {{
                listen {address};
                location / {{
                    proxy_pass http://server; proxy_http_version 1.1; proxy_set_header Connection \"\";
                    proxy_max_temp_file_size 0;
                }}
            }}
        }}",
        temporary.concat()
    );
    fs::write(&file, config).unwrap();
    (
        Process::start(&["nginx", "-e", "stderr", "-c", file.to_str().unwrap()]),
        format!("{address}/mcp"),
    )
}

/// It lists each tool with this before its name.
pub const CRATE_PREFIX: &str = "bench/";

pub fn mcp_proxy_crate(program: &str, folder: &Path, server: [&str; 2]) -> Listening {
    let (address, file) = (free_address(), folder.join("proxy.toml"));
    let ((host, port), [command, argument]) = (address.split_once(':').unwrap(), server);
    let config = format!(
        "proxy = {{ name = 'bench', listen = {{ host = '{host}', port = {port} }} }}
        observability = {{ log_level = 'error' }}
        backends = [{{ name = 'bench', transport = 'stdio', command = '{command}', args = ['{argument}'] }}]"
    );
    fs::write(&file, config).unwrap();
    (Process::start(&[program, "--config", file.to_str().unwrap()]), format!("{address}/"))
}

pub fn mcp_proxy_pypi(program: &str, server: [&str; 2]) -> Listening {
    let address = free_address();
    let port = address.split_once(':').unwrap().1;
    let command = [program, "--port", port, "--log-level", "ERROR", "--pass-environment", "--"];
    (Process::start(&[&command[..], &server].concat()), format!("{address}/mcp"))
}
