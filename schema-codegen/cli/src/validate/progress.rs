//! The progress bar.

use std::fs::Metadata;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// A run shorter than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// Bytes read, drawn on standard error if that is a terminal.
pub struct Progress {
    pub bar: ProgressBar,
    is_wanted: bool,
    /// Whether the verdicts go where the bar is drawn.
    is_beside_verdicts: bool,
}

impl Progress {
    pub fn new(files: &[PathBuf], verdicts_go_to_stderr: bool) -> Self {
        let size = |path: &PathBuf| Some(path.metadata().ok().filter(Metadata::is_file)?.len());
        let total: Option<u64> = files.iter().map(size).sum();
        let template = match total {
            Some(_) => "{wide_bar} {bytes} of {total_bytes}, {eta} left",
            None => "{spinner} {bytes} read",
        };
        let style = ProgressStyle::with_template(template).expect("the template is well-formed");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        // Somebody who types the documents is not waiting for them.
        let is_typed = total.is_none() && io::stdin().is_terminal();
        let is_wanted = io::stderr().is_terminal() && !is_typed;
        let is_beside_verdicts = verdicts_go_to_stderr || io::stdout().is_terminal();
        Self { bar, is_wanted, is_beside_verdicts }
    }

    pub fn show_if_slow(&self) {
        if self.is_wanted && self.bar.is_hidden() && self.bar.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    pub fn shares_screen(&self) -> bool {
        self.is_wanted && self.is_beside_verdicts
    }
}
