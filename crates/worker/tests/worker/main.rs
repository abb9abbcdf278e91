//! The page's jobs, without a browser.

mod contract;
mod inputs;
mod rules;
mod schemas;
mod table;

use xmlproof::contract::Stamp;
use xmlproof_worker::{DownloadWriter, Host};

struct TestHost;

impl Host for TestHost {
    fn progress(&self, _: f64) {}

    fn now(&self) -> Stamp {
        Stamp { microseconds: 1_800_000_000_000_000, seed: 1 }
    }

    fn download(&self) -> Box<dyn DownloadWriter> {
        Box::new(Vec::new())
    }
}
