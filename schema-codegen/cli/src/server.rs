//! The arguments that say where an MCP server is.

use std::env;
use std::ffi::OsString;
use std::time::Duration;

use toolgate_proxy::{Command, Endpoint};

use crate::report::shown;

#[derive(clap::Args)]
#[group(skip)]
pub struct Server {
    /// The server's URL, if it speaks Streamable HTTP.
    #[arg(long, required_unless_present = "command", conflicts_with = "command")]
    url: Option<String>,
    /// Send the header NAME to the URL, with the value of the environment variable VAR.
    #[arg(long, value_name = "NAME=VAR", conflicts_with = "command")]
    header_env: Vec<String>,
    /// The server's program and its arguments, if it speaks over standard input and output.
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Server {
    pub fn resolve(&self) -> Result<toolgate_proxy::Server, String> {
        if let [program, arguments @ ..] = &self.command[..] {
            let (program, arguments) = (program.clone(), arguments.to_vec());
            return Ok(toolgate_proxy::Server::Child(Command { program, arguments }));
        }
        let headers: Result<Vec<_>, _> = self.header_env.iter().map(|it| header(it)).collect();
        let url = self.url.as_deref().unwrap_or_default();
        let endpoint = headers.and_then(|headers| Endpoint::new(url, &headers));
        Ok(toolgate_proxy::Server::Url(Box::new(endpoint?)))
    }
}

/// The argument is not echoed unless it looks right, since it may be the secret itself.
fn header(argument: &str) -> Result<(String, String), String> {
    let is_name = |text: &str| text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    let (name, variable) = argument
        .split_once('=')
        .filter(|(name, variable)| {
            !name.contains([':', ' ']) && !variable.is_empty() && is_name(variable)
        })
        .ok_or("--header-env takes a header and a variable, as in Authorization=MCP_AUTH")?;
    match env::var(variable) {
        Ok(value) if !value.trim().is_empty() => Ok((name.to_owned(), value)),
        _ if variable.chars().any(char::is_lowercase) => {
            Err(format!("the variable for the header {} is not set", shown(name)))
        }
        _ => Err(format!("the variable {variable} is not set, or is empty")),
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    // A longer time would overflow the clock.
    const A_CENTURY: Duration = Duration::from_hours(100 * 365 * 24);
    let duration = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    let duration = duration.filter(|duration| !duration.is_zero());
    duration.map(|duration| duration.min(A_CENTURY)).ok_or("expected a positive number")
}
