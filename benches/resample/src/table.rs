//! The results, as a Markdown table. Errors and disagreements go to the standard error.

use crate::ours::Times;
use crate::timing::{Measured, Result};
use crate::work::{Goal, Work};

const PEERS: [&str; 5] = ["NPP", "kornia", "CuPy", "PyTorch", "C++"];
/// How far a peer's values may be from texref's, as a share of the full range.
const TOLERANCE: f32 = 0.02;
const FIRST_CALL_MILLISECONDS: f64 = 150.0;

pub struct Row {
    pub work: Work,
    ours: Option<Times>,
    /// Each time, with whether its values agree with texref's. `None` is a failure.
    peers: Vec<(String, Option<(f64, bool)>)>,
}

pub fn reported<T>(what: &str, result: Result<T>) -> Option<T> {
    result.inspect_err(|error| eprintln!("{what} failed: {error}")).ok()
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "missed" }
}

impl Row {
    pub fn new(work: Work, ours: Result<Times>) -> Self {
        Self { ours: reported(&format!("{}: texref", work.name()), ours), work, peers: Vec::new() }
    }

    /// A peer may have several ways to do the work. Its fastest counts.
    pub fn record(&mut self, peer: &str, measured: Result<Measured>) {
        let what = format!("{}: {peer}", self.work.name());
        let outcome = reported(&what, measured).map(|Measured { microseconds, values }| {
            let pairs = self.ours.iter().flat_map(|ours| &ours.values).zip(values);
            let gap = pairs.map(|(ours, theirs)| (ours - theirs).abs()).max_by(f32::total_cmp).unwrap_or(0.0);
            let agrees = gap <= TOLERANCE;
            if !agrees {
                eprintln!("{what} differs from texref by {gap:.3}");
            }
            (microseconds, agrees)
        });
        self.peers.push((peer.into(), outcome));
    }

    fn peer_cell(&self, peer: &str) -> String {
        let outcomes =
            Vec::from_iter(self.peers.iter().filter(|(name, _)| name == peer).map(|entry| entry.1));
        match outcomes.iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((time, true)) => format!("{time:.1}"),
            Some((time, false)) => format!("{time:.1} (differs)"),
            None if outcomes.is_empty() => String::new(),
            None => "failed".into(),
        }
    }

    /// `bandwidth` is a copy's, in bytes a microsecond.
    pub fn print(&self, bandwidth: f64) {
        let (name, peers) = (self.work.name(), PEERS.map(|peer| self.peer_cell(peer)).join(" | "));
        let Some(Times { kept, copied, in_place, .. }) = self.ours else {
            return println!("| {name} | failed | | {peers} | | | |");
        };
        let (linear, route) = match in_place {
            Some(time) if time < copied => (time, "in place"),
            _ => (copied, "copied"),
        };
        let fastest = self.peers.iter().filter_map(|(_, outcome)| Some(outcome.as_ref()?.0)).reduce(f64::min);
        let ratios =
            fastest.map_or(String::new(), |peer| format!("{:.2} ({:.2})", peer / linear, peer / kept));
        let (goal, result) = match self.work.goal {
            Goal::Ratio(ratio) => {
                let (time, over) =
                    if self.work.is_judged_over_array() { (kept, " kept") } else { (linear, "") };
                (
                    format!("{ratio}×{over}"),
                    fastest.map_or("", |peer| verdict(peer / time >= ratio)).to_owned(),
                )
            }
            Goal::Bandwidth(goal) => {
                // Each pixel is read and written, and has two floats in the map.
                let share = 16.0 * self.work.target.iter().product::<usize>() as f64 / linear / bandwidth;
                let result = format!("{}: {:.0}%", verdict(share >= goal), 100.0 * share);
                (format!("{:.0}% of {:.2} TB/s", 100.0 * goal, bandwidth / 1e6), result)
            }
        };
        println!("| {name} | {linear:.1} {route} | {kept:.1} | {peers} | {ratios} | {goal} | {result} |");
    }
}

pub fn print_header() {
    let peers = PEERS.join(" | ");
    println!("| Work, in µs | From linear memory | Kept array | {peers} | Ratio (kept) | Target | Result |");
    println!("|---|{}---|---|", "--:|".repeat(PEERS.len() + 3));
}

pub fn print_first_call(name: &str, microseconds: Result<f64>) {
    let (time, result) = match reported(name, microseconds) {
        Some(time) => (format!("{time:.0}"), verdict(time < 1e3 * FIRST_CALL_MILLISECONDS)),
        None => ("failed".into(), ""),
    };
    println!(
        "| {name} | | {time} |{} {FIRST_CALL_MILLISECONDS} ms | {result} |",
        " |".repeat(PEERS.len() + 1)
    );
}
