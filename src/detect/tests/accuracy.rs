//! Scores the detectors on each file of `tests/accuracy/`. `--nocapture` shows the rates.

use serde::Deserialize;

use super::built_in::BUILT_IN;
use crate::detect::scan::search::Hit;
use crate::detect::spec::detector::SECRETS;
use crate::detect::spec::made_up::made_up_from;

/// How often each row is filled with other made-up values.
const ROUNDS: usize = 5;
/// How many of a secret's last bytes a hit must cover. A URL's start or a prefix is public.
const ENOUGH: usize = 16;

/// In percent: the least secrets found and found as errors, and the most false errors and false
/// findings. In the blind set, one more wrong text breaks a bound.
const BLIND: ([f64; 2], [f64; 2]) = ([92.5, 86.0], [0.3, 1.1]);
const TUNING: ([f64; 2], [f64; 2]) = ([92.0, 74.0], [0.35, 1.6]);

/// A look-alike, or a text with `{}` where its secret goes.
#[derive(Deserialize)]
struct Row {
    text: String,
    secret: Option<String>,
}

/// How many texts there were, and how many gave a finding and an error.
#[derive(Default)]
struct Counts([usize; 3]);

impl Counts {
    fn add(&mut self, hits: &[Hit]) {
        let outcome = [true, !hits.is_empty(), hits.iter().any(|hit| !hit.is_doubtful)];
        self.0.iter_mut().zip(outcome).for_each(|(count, is)| *count += usize::from(is));
    }

    fn percentages(&self) -> [f64; 2] {
        [self.0[1], self.0[2]].map(|count| 100.0 * count as f64 / self.0[0] as f64)
    }
}

#[test]
#[allow(clippy::print_stdout)]
fn secrets_are_found_and_look_alikes_pass() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/accuracy");
    let mut missed = Vec::new();
    for file in walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let file = file.unwrap();
        let (mut secrets, mut look_alikes) = (Counts::default(), Counts::default());
        let rows = std::fs::read_to_string(file.path()).unwrap();
        for (nth, line) in rows.lines().flat_map(|line| [line; ROUNDS]).enumerate() {
            let Row { text, secret } = serde_json::from_str(line).unwrap();
            let text = made_up_from(100 * nth, &text);
            let scan = |text: &str| BUILT_IN.scan(BUILT_IN.set(SECRETS).unwrap(), text, None);
            let Some(secret) = secret.map(|it| made_up_from(100 * nth + 50, &it)) else {
                look_alikes.add(&scan(&text));
                continue;
            };
            let end = text.find("{}").unwrap() + secret.len();
            let mut hits = scan(&text.replace("{}", &secret));
            hits.retain(|hit| {
                hit.range.start <= end - secret.len().min(ENOUGH) && end <= hit.range.end
            });
            secrets.add(&hits);
        }
        let ([found, errors], [alarms, false_errors]) =
            (secrets.percentages(), look_alikes.percentages());
        let rates = format!(
            "{}: {found:.1}% of {} secrets found, {errors:.1}% as errors; \
             false errors on {false_errors:.2}% of {} look-alikes, false findings on {alarms:.2}%",
            file.file_name().display(),
            secrets.0[0] / ROUNDS,
            look_alikes.0[0] / ROUNDS,
        );
        println!("{rates}");
        let (least, most) = if file.file_name() == "blind.jsonl" { BLIND } else { TUNING };
        if found < least[0] || errors < least[1] || false_errors > most[0] || alarms > most[1] {
            missed.push(rates);
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}
