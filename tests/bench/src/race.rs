//! Times engines side by side.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// One pass of one engine over a workload. The result only keeps the work from being optimised out.
pub type Pass<'a> = Box<dyn FnMut() -> usize + 'a>;

/// What each engine took on one workload.
#[derive(Serialize, Deserialize)]
pub struct Race {
    pub workload: String,
    pub set: String,
    pub is_catalog: bool,
    /// In nanoseconds for one call.
    pub times: Vec<(String, f64)>,
}

impl Race {
    pub fn time(&self, engine: &str) -> Option<f64> {
        self.times.iter().find(|(name, _)| name == engine).map(|&(_, time)| time)
    }
}

/// The nanoseconds that each engine takes for one of the `calls` in its pass.
///
/// The engines take turns, a millisecond or so each, and each keeps its best turn: whatever else
/// the machine does can only add time.
pub fn race(calls: usize, mut engines: Vec<(&str, Pass<'_>)>) -> Vec<(String, f64)> {
    const TURN: Duration = Duration::from_millis(1);
    const ROUNDS: usize = 25;
    let turn = |pass: &mut Pass<'_>, passes: u32| {
        let start = Instant::now();
        (0..passes).for_each(|_| _ = black_box(pass()));
        start.elapsed().as_secs_f64() / f64::from(passes)
    };
    let mut best: Vec<_> = engines.iter_mut().map(|(_, pass)| turn(pass, 1)).collect();
    for _ in 0..ROUNDS {
        for ((_, pass), best) in engines.iter_mut().zip(&mut best) {
            #[expect(
                clippy::cast_possible_truncation,
                clippy::cast_sign_loss,
                reason = "a rough count"
            )]
            let passes = (TURN.as_secs_f64() / *best).clamp(1.0, 1e6) as u32;
            *best = best.min(turn(pass, passes));
        }
    }
    engines
        .iter()
        .zip(best)
        .map(|((name, _), best)| ((*name).to_owned(), best * 1e9 / calls as f64))
        .collect()
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0), |(sum, count), value| (sum + value.ln(), count + 1));
    (count > 0).then(|| (sum / f64::from(count)).exp())
}

/// Nanoseconds, in the unit that suits them.
pub fn duration(nanoseconds: f64) -> String {
    match nanoseconds {
        ..100.0 => format!("{nanoseconds:.1} ns"),
        ..1e3 => format!("{nanoseconds:.0} ns"),
        ..1e6 => format!("{:.1} µs", nanoseconds / 1e3),
        ..1e9 => format!("{:.1} ms", nanoseconds / 1e6),
        _ => format!("{:.2} s", nanoseconds / 1e9),
    }
}
