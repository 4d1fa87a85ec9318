//! Runs the proxy with a gate's settings: `scripted-proxy SETTINGS (URL | PROGRAM) [listen]`.

use std::error::Error;
use std::time::Duration;

use toolgate::{Formats, Options, Repairs};
use toolgate_proxy::{Command, Endpoint, Listen, Log, Mode, Server, Settings};
use toolgate_rmcp_testbed::scripted::Setting;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [chosen, server, listen @ ..] = &arguments[..] else {
        return Err("too few arguments".into());
    };
    let mut settings = Settings {
        options: Options::new(),
        mode: Mode::Enforce,
        repairs: Repairs::NONE,
        rejects_misspellings: false,
        allows_unlisted: false,
        pin: None,
        most_bytes: 1 << 20,
        list_timeout: Duration::from_secs(30),
        log: Log::Text,
    };
    for setting in serde_json::from_str::<Vec<Setting>>(chosen)? {
        match setting {
            Setting::Asserting => settings.options = settings.options.formats(Formats::Assertion),
            Setting::Translating => settings.options = settings.options.translate(true),
            Setting::AllowUnlisted => settings.allows_unlisted = true,
            Setting::Observe => settings.mode = Mode::Observe,
            Setting::Repair => settings.repairs = Repairs::ALL,
            Setting::RejectMisspellings => settings.rejects_misspellings = true,
            other => return Err(format!("the proxy has no {other:?}").into()),
        }
    }
    let listen = listen.first().map(|_| Listen {
        address: ([127, 0, 0, 1], 0).into(),
        origins: Vec::new(),
        hosts: Vec::new(),
        most_sessions: 1,
        idle_timeout: Duration::from_mins(1),
    });
    let server = if server.starts_with("http:") {
        Server::Url(Box::new(Endpoint::new(server, &[])?))
    } else {
        Server::Child(Command { program: server.into(), arguments: vec!["null".into()] })
    };
    std::process::exit(toolgate_proxy::run(settings, listen, server)?.code().into())
}
